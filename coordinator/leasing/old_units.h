// Merges old units with their neighbours, so that the database does not grow with the hours run.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {

// The coordinator merges units of this age by itself.
inline constexpr Seconds kAgeOfOldUnits{30 * 86400};

// The device of a unit that several have searched.
inline constexpr i64 kSeveralDevices = 0;

struct MergedUnits {
  i64 units = 0;  // those that it looked at; each is looked at once
  i64 rows_saved = 0;
};

// Takes the oldest few units that were finished before the time. Call it again until it finds none.
MergedUnits merge_old_units(Connection& db, Seconds before);

}  // namespace bydiv
