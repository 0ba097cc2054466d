// The device time of the lattice search, in the units of cost.h.
#pragma once

#include "common/block.h"

namespace bydiv {

// The cost of a block with classes, given what the ladder would take for all of its range.
[[nodiscard]] double lattice_cost(const Block& block, double ladder_cost);

}  // namespace bydiv
