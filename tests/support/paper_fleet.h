// Simulated devices that do no arithmetic. They go through the real dispatch and the real entry of
// reports, but only draw a random count of witnesses, so that a test can run thousands of units of
// a GPU's size.
#pragma once

#include <random>

#include "tests/support/rig.h"

namespace bydiv {

struct PaperDevice {
  PaperDevice(Rig& rig, const std::string& name, double speed, double other_slowdown = 0,
              Abilities abilities = {});

  // Finishes one unit or audit. Returns false if there is none, or if the device is quarantined.
  bool work(std::mt19937_64& random);

  double loss = 0;  // the share of its witnesses that it misses
  u64 units = 0;
  Seconds searching{};
  Seconds auditing{};

 private:
  Rig& rig_;
  double speed_;
  double other_slowdown_;
  i64 session_;
};

}  // namespace bydiv
