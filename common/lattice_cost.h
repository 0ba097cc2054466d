// The device time of the lattice search, in the units of cost.h. Each function takes a block with
// classes, and what the ladder would cost for all of its range.
#pragma once

#include "common/lattice.h"

namespace bydiv {

// The points of a class are enumerated for divisors below 2 to this power, so that x and y fit a
// word with room to spare.
inline constexpr int kEnumeratedBits = 124;

[[nodiscard]] bool can_enumerate(const Block& block, Strand strand);

// Whether engines enumerate the strand's classes. The time for that grows with the square root of q
// even in the thinnest range. Where it would be far longer than trying every k of the strand, they
// do that instead, with the same result. Any span of the strand's classes then costs as much as
// all.
[[nodiscard]] bool enumerates(const Block& block, Strand strand, double ladder_cost);

[[nodiscard]] double lattice_cost(const Block& block, double ladder_cost);

}  // namespace bydiv
