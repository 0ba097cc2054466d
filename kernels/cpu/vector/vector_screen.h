// The FP64 ladders on vectors, for the files that are compiled for a vector extension.
//
// Those files must emit no inline function that others use too, or the linker might hand the others
// their copy. So everything here is flattened, and keeps clear of the standard containers.
#pragma once

#include "kernels/arithmetic/bands.h"
#include "kernels/cpu/vector/ladders.h"
#include "kernels/cpu/vector/lanes.h"
#include "kernels/lattice/norms.h"

namespace bydiv {

template <class Ladder, class Real>
BYDIV_HD Ladder ladders_for(const typename Ladder::Setup& setup, const Candidates& /*candidates*/,
                            const u32* positions) {
  return Ladder(setup, Real::load(positions));
}

template <class Ladder, class Real>
BYDIV_HD Ladder ladders_for(const typename Ladder::Setup& setup, const PointCandidates& candidates,
                            const u32* positions) {
  const lattice::Steps<double> steps(*candidates.ring);
  u32 half_columns[Real::kSize];
  u32 rows[Real::kSize];
  for (int i = 0; i < Real::kSize; ++i) {
    rows[i] = PointCandidates::row_at(positions[i]);
    half_columns[i] = steps.half_columns(PointCandidates::column_at(positions[i]), rows[i]);
  }
  const lattice::PointOf<double> corner{static_cast<double>(candidates.corner.x),
                                        static_cast<double>(candidates.corner.y)};
  return lattice::ladder_at<Ladder>(
      setup, steps, moved(steps, corner, Real::load(half_columns), Real::load(rows)));
}

template <template <class> class LadderOf, class Real, class AnyCandidates>
[[gnu::flatten]] size_t screen_with(const AnyCandidates& candidates, u32* hits) {
  using Ladder = LadderOf<Real>;
  static_assert(Real::kSize <= Candidates::kSlack);

  const typename Ladder::Setup setup(candidates.progression, for_vectors(candidates.band));
  size_t found = 0;
  for (size_t first = 0; first < candidates.count; first += Real::kSize) {
    Ladder ladders[] = {ladders_for<Ladder, Real>(setup, candidates, candidates.positions + first)};
    Pow2ModWindowed(setup, ladders);
    u64 close = ladders[0].closeness(setup).within(setup.tolerance);
    for (; close != 0; close &= close - 1) {
      const size_t index = first + __builtin_ctzll(close);
      if (index < candidates.count) hits[found++] = candidates.positions[index];
    }
  }
  return found;
}

template <class Isa, class AnyCandidates>
[[gnu::flatten]] size_t screen(const AnyCandidates& candidates, u32* hits) {
  // A one-limb squaring is nearly one chain, and needs two pipes times four cycles in flight. Two
  // limbs need fewer, and more than these would spill too many registers.
  using OneLimb = Lanes<Isa, 8>;
  using TwoLimbs = Lanes<Isa, Isa::kRegisters == 16 ? 5 : 6>;
  switch (for_vectors(candidates.band).kind) {
    case LadderKind::kOneLimb:
      return screen_with<OneLimbLadder, OneLimb>(candidates, hits);
    case LadderKind::kNarrow:
      return screen_with<NarrowLadder, TwoLimbs>(candidates, hits);
    case LadderKind::kWide:
      return screen_with<WideLadder, TwoLimbs>(candidates, hits);
    default:
      return test_portably(candidates, hits);
  }
}

}  // namespace bydiv
