// The CPU engine's ladders, in one build for AVX2 with FMA and one for any processor.
#pragma once

#include <cstddef>

#include "kernels/arithmetic/ladder.h"

namespace bydiv {

// Candidates of one progression. `positions` can be read, and holds positions of the progression,
// for 64 entries past `count`.
struct Candidates {
  Progression progression;
  Band band;
  const u32* positions;
  size_t count;
};

// Each writes the positions of the hits to `hits`, which has room for all, and returns their
// number.
size_t test_portably(const Candidates& candidates, u32* hits);

// Rules out most candidates, but passes some that are not hits: test_portably() decides on those.
size_t screen_with_avx2(const Candidates& candidates, u32* hits);
[[nodiscard]] bool have_avx2();

}  // namespace bydiv
