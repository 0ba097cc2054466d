// What an operator or a test can tune.
#pragma once

#include <optional>

#include "common/base/errors.h"
#include "common/base/time.h"
#include "common/math/integers.h"

namespace bydiv {

struct Settings {
  // A lease lapses after this long without progress.
  Seconds lease{60};
  // Workers report this often, or four times in a lease if that is more often. It is the most that
  // a killed worker loses, and the step of a progress bar.
  Seconds report{5};
  // The device time that a unit is cut to.
  Seconds unit{30};
  // The share of finished work that is searched again, from 0 to 1.
  double audit_rate = 0.01;
  // A unit should hold from this many witnesses to twice as many. With fewer, a device that loses
  // 1% of them would last more than 500 units (docs/witnesses.md).
  double unit_witnesses = 640;
  // Makes lease tokens and audits repeatable, and so predictable: for tests only.
  std::optional<u64> seed = {};
};

struct Clocks {
  Clock wall = unix_time;
  // Time since any start. Nobody can set it, so leases and sessions lapse by it.
  Clock elapsed = [] { return Seconds(std::chrono::steady_clock::now().time_since_epoch()); };
};

}  // namespace bydiv
