// How each device has spent its time. Recent periods are kept finely, and older ones are merged.
#pragma once

#include "common/cost.h"
#include "coordinator/store/transaction.h"

namespace bydiv {

// Adds finished work to the device's throughput.
void record_throughput(Transaction& tx, i64 device, const Amount& amount, Seconds busy);

// What the fleet report needs beside the throughput.
struct Activity {
  Seconds online{};
  Seconds auditing{};
  i64 failures = 0;  // leases that failed or lapsed, and quarantines
};
void record_activity(Transaction& tx, i64 device, const Activity& activity);

// Merges minutes into hours after 6 hours, and hours into days after kAgeOfDailyHistory. Days are
// kept for two years.
void thin_activity(Transaction& tx);

inline constexpr i64 kSecondsInHour = 3600;
inline constexpr i64 kSecondsInDay = 24 * kSecondsInHour;
inline constexpr i64 kAgeOfDailyHistory = 14 * kSecondsInDay;

// The start of the period of so many seconds that holds `time`.
[[nodiscard]] inline i64 period_start(Seconds time, i64 period) {
  return static_cast<i64>(time.count()) / period * period;
}

}  // namespace bydiv
