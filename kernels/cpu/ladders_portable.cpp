#include "kernels/arithmetic/bands.h"
#include "kernels/cpu/ladders.h"

namespace bydiv {
namespace {

template <class Ladder>
size_t test_candidates(const Candidates& candidates, u32* hits) {
  constexpr int kInFlight = 4;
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
    return test_candidates<Ladder>(candidates, hits);
  });
}

}  // namespace bydiv
