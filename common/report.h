// What a worker and the coordinator tell each other, in plain types. proto/bydiv/v1/worker.proto
// explains each field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/abilities.h"
#include "common/base/time.h"
#include "common/block.h"

namespace bydiv {

// A device that asks to join the fleet.
struct Registration {
  std::string worker;
  std::string device_id;
  std::string device_name;
  std::string program_version;
  double speed = 0;
  double other_arithmetic_speed = 0;
  Abilities abilities = {};
  bool can_drain = false;
};

// A lease as its worker sees it.
struct Offer {
  i64 lease = 0;
  i64 job = 0;
  Task task;
  Cut cut = Cut::kRange;
  bool other_arithmetic = false;
  bool report_factors_at_once = false;
};

// What a device has searched and found under a lease since its last report.
struct Report {
  enum class Ending { kNone, kReleased, kFailed, kMiscomputed };

  i64 session = 0;
  i64 lease = 0;
  std::optional<Interval<u256>> searched = {};
  Findings findings = {};
  Seconds busy{};
  u64 slices = 0;
  std::vector<i64> held = {};
  Ending ending = Ending::kNone;
  std::string error = {};
};

// The coordinator's answer to a report.
struct Receipt {
  std::optional<Interval<u256>> wanted;  // the positions still to search; nothing once it is closed
  std::vector<i64> closed;               // those of the device's other leases that are closed
  bool drain = false;                    // the device is asked to hand back its work and leave
};

}  // namespace bydiv
