#include "kernels/arithmetic/bands.h"
#include "kernels/cpu/vector/ladders.h"
#include "kernels/cpu/vector/patches.h"
#include "kernels/lattice/norms.h"

namespace bydiv {
namespace {

template <class Ladder, class Divisor>
BYDIV_HD Ladder ladder_for(const typename Ladder::Setup& setup,
                           const CandidatesOf<Divisor>& /*candidates*/, u32 position) {
  return Ladder(setup, position);
}

template <class Ladder>
BYDIV_HD Ladder ladder_for(const typename Ladder::Setup& setup, const PointCandidates& candidates,
                           u32 position) {
  using Coordinate = typename lattice::CoordinateFor<Ladder>::Type;
  const lattice::Steps<Coordinate> steps(*candidates.ring);
  const lattice::PointOf<Coordinate> corner{static_cast<Coordinate>(candidates.corner.x),
                                            static_cast<Coordinate>(candidates.corner.y)};
  const u32 row = PointCandidates::row_at(position);
  const u32 halves = steps.half_columns(PointCandidates::column_at(position), row);
  return lattice::ladder_at<Ladder>(setup, steps, point_at(steps, corner, halves, row));
}

template <class Ladder, int kInFlight, class AnyCandidates>
size_t test_candidates(const AnyCandidates& candidates, u32* hits) {
  const typename Ladder::Setup setup(candidates.progression, candidates.band);
  size_t found = 0;
  for (size_t first = 0; first < candidates.count; first += kInFlight) {
    const u32* const positions = candidates.positions + first;
    Ladder ladders[kInFlight];
    for (int i = 0; i < kInFlight; ++i)
      ladders[i] = ladder_for<Ladder>(setup, candidates, positions[i]);
    Pow2ModWindowed(setup, ladders);
    for (int i = 0; i < kInFlight && first + i < candidates.count; ++i) {
      if (std::abs(ladders[i].closeness(setup)) <= setup.tolerance && ladders[i].is_hit(setup)) {
        hits[found++] = positions[i];
      }
    }
  }
  return found;
}

template <class AnyCandidates>
size_t test_in_band(const AnyCandidates& candidates, u32* hits) {
  return with_ladder<double>(candidates.band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
    return test_candidates<Ladder, 4>(candidates, hits);
  });
}

}  // namespace

size_t test_portably(const Candidates& candidates, u32* hits) {
  return test_in_band(candidates, hits);
}

size_t test_portably(const PointCandidates& candidates, u32* hits) {
  return test_in_band(candidates, hits);
}

// One wide squaring has enough independent products to keep the multiplier busy.
size_t test_portably(const CandidatesOf<Wide>& candidates, u32* hits) {
  return with_wide_ladder(candidates.band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
    return test_candidates<Ladder, 1>(candidates, hits);
  });
}

u32* list_patch_portably(const Patch& patch, u32 first, u32* out) {
  return list_patch_with<16>(patch, list_clear_bits_portably, first, out);
}

}  // namespace bydiv
