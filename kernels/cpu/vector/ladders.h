// The CPU engine's ladders: one build for any processor, and one for each vector extension.
#pragma once

#include <cstddef>

#include "kernels/arithmetic/ladder.h"
#include "kernels/lattice/plane.h"

namespace bydiv {

// Candidates of one progression.
template <class Divisor>
struct CandidatesOf {
  // `positions` holds this many more positions of the progression after the last, to fill vectors.
  static constexpr size_t kSlack = 64;

  ProgressionOf<Divisor> progression;
  Band band;
  const u32* positions;
  size_t count;
};
using Candidates = CandidatesOf<u128>;

// Candidates that are points of one tile of a lattice search.
struct PointCandidates : Candidates {
  const lattice::Ring* ring;
  lattice::Point corner;

  // Positions count the bits of the tile's bitmap as if its pitch were kMaxRows.
  static constexpr u32 position_of(u32 word_column, u32 row) {
    return (word_column * lattice::kMaxRows + row) * 32;
  }
  BYDIV_HD static u32 row_at(u32 position) { return position / 32 % lattice::kMaxRows; }
  BYDIV_HD static u32 column_at(u32 position) {
    return position / (32 * lattice::kMaxRows) * 32 + position % 32;
  }
};

// Writes the positions of the hits to `hits`, which has room for all, and returns their number.
size_t test_portably(const Candidates& candidates, u32* hits);
size_t test_portably(const CandidatesOf<Wide>& candidates, u32* hits);
size_t test_portably(const PointCandidates& candidates, u32* hits);

// The same, but these pass some candidates that are not hits: test_portably() decides on those.
size_t screen_with_avx2(const Candidates& candidates, u32* hits);
size_t screen_with_avx2(const PointCandidates& candidates, u32* hits);
size_t screen_with_avx512(const Candidates& candidates, u32* hits);
size_t screen_with_avx512(const PointCandidates& candidates, u32* hits);

}  // namespace bydiv
