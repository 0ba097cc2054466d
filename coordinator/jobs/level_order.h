// A job that ends an exponent at a factor goes level by level, since a factor at a low level spares
// all the deeper ones. This is the order in which it goes. Pure functions of tidy blocks.
#pragma once

#include <optional>

#include "coordinator/jobs/jobs.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {

// A job's pieces are searched in ascending order of this number. It is the cost of finding a factor
// in the block's first level, on a scale where a step of kTurnsInLevel doubles it. A job that
// searches everything has only turn 0.
[[nodiscard]] int turn_of(const JobSpec& spec, const Block& block);
inline constexpr int kTurnsInLevel = 4;

// Splits the block in two if, for a device of this speed, it is more than one step of that order. A
// step is one level, or several that have few candidates, of exponents whose levels cost about the
// same.
[[nodiscard]] std::optional<Halves> split_off_step(const Job& job, const Block& block,
                                                   double speed);

}  // namespace bydiv
