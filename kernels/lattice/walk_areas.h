// The parts of a tile that a prime walks through. They affect only the speed: a walk strikes true
// multiples wherever it goes.
#pragma once

#include <vector>

#include "kernels/lattice/tiling.h"

namespace bydiv::lattice {

struct WalkArea {
  u32 first_row;  // even
  u32 rows;
  u32 first_column;
  u32 columns;
};

// Rectangles that cover the ring's part of every tile, at the least cost for this prime. A small
// prime gets many, which follow the ring closely, and a large one gets the whole tile. None is
// taller than the prime. So there are none if it is too small to walk.
[[nodiscard]] std::vector<WalkArea> walk_areas(const Tiling& tiling, u32 prime);

}  // namespace bydiv::lattice
