#include "kernels/arithmetic/bands.h"
#include "kernels/cpu/ladders.h"

namespace bydiv {
namespace {

template <class Ladder, int kInFlight, class Divisor>
size_t test_candidates(const CandidatesOf<Divisor>& candidates, u32* hits) {
  const typename Ladder::Setup setup(candidates.progression, candidates.band);
  size_t found = 0;
  for (size_t first = 0; first < candidates.count; first += kInFlight) {
    const u32* const positions = candidates.positions + first;
    Ladder ladders[kInFlight];
    for (int i = 0; i < kInFlight; ++i) ladders[i] = Ladder(setup, positions[i]);
    Pow2ModWindowed(setup, ladders);
    for (int i = 0; i < kInFlight && first + i < candidates.count; ++i) {
      if (std::abs(ladders[i].closeness(setup)) <= setup.tolerance && ladders[i].is_hit(setup)) {
        hits[found++] = positions[i];
      }
    }
  }
  return found;
}

}  // namespace

size_t test_portably(const Candidates& candidates, u32* hits) {
  return with_ladder<double>(candidates.band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
    return test_candidates<Ladder, 4>(candidates, hits);
  });
}

// One wide squaring has enough independent products to keep the multiplier busy.
size_t test_portably(const CandidatesOf<Wide>& candidates, u32* hits) {
  return with_wide_ladder(candidates.band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
    return test_candidates<Ladder, 1>(candidates, hits);
  });
}

}  // namespace bydiv
