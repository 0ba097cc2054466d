// The shape of the next unit of a piece, for a device of a given speed. Pure functions of tidy
// blocks.
#pragma once

#include <optional>

#include "common/cost.h"
#include "coordinator/jobs/jobs.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {

struct Capacity {
  double speed = 0;  // cost per second
  Seconds unit{};

  [[nodiscard]] Budget budget() const;
};

// The leading exponents of a block, over its whole range.
struct Head {
  u64 last_exponent = 0;
  // kExponents: they make one unit. kRange: they need many, cut along the range. Nothing: the block
  // is only to be split there.
  std::optional<Cut> cut;
};

[[nodiscard]] Head choose_head(const Task& task, const Capacity& capacity);

// The last position of the first unit, in a head that is cut along its range.
[[nodiscard]] u256 choose_range_last(const Task& task, const Capacity& capacity);

}  // namespace bydiv
