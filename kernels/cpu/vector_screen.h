// The FP64 ladders on vectors, for the files that are compiled for a vector extension.
//
// Those files must emit no inline function that others use too, or the linker might hand the others
// their copy. So everything here is flattened, and keeps clear of the standard containers.
#pragma once

#include "kernels/arithmetic/bands.h"
#include "kernels/cpu/ladders.h"

namespace bydiv {

// `Isa` supplies the register type and the operations that have no operator.
template <class Isa>
struct Lanes {
  typename Isa::Register value;

  Lanes() = default;
  BYDIV_HD explicit Lanes(double x) : value(Isa::broadcast(x)) {}
  BYDIV_HD Lanes(typename Isa::Register x) : value(x) {}

  BYDIV_HD friend Lanes operator-(Lanes a) { return -a.value; }
  BYDIV_HD friend Lanes operator+(Lanes a, Lanes b) { return a.value + b.value; }
  BYDIV_HD friend Lanes operator*(Lanes a, Lanes b) { return a.value * b.value; }
  BYDIV_HD friend Lanes rough_reciprocal(Lanes x) { return 1.0 / x.value; }
  BYDIV_HD friend Lanes rounded_fma(Lanes a, Lanes b, Lanes c) {
    return Isa::fma(a.value, b.value, c.value);
  }
};

template <class Isa, class Ladder>
[[gnu::flatten]] size_t screen_with(const Candidates& candidates, u32* hits) {
  constexpr int kInFlight = 8;  // two pipes of four cycles
  constexpr size_t kLanes = sizeof(typename Isa::Register) / sizeof(double);
  static_assert(kInFlight * kLanes <= Candidates::kSlack);

  const typename Ladder::Setup setup(candidates.progression, for_vectors(candidates.band));
  size_t found = 0;
  for (size_t first = 0; first < candidates.count; first += kInFlight * kLanes) {
    Ladder ladders[kInFlight];
    for (int i = 0; i < kInFlight; ++i) {
      ladders[i] = Ladder(setup, Isa::load(candidates.positions + first + i * kLanes));
    }
    Pow2ModWindowed(setup, ladders);
    for (int i = 0; i < kInFlight; ++i) {
      u32 close = Isa::within(ladders[i].closeness(setup).value, setup.tolerance);
      for (; close != 0; close &= close - 1) {
        const size_t index = first + i * kLanes + __builtin_ctz(close);
        if (index < candidates.count) hits[found++] = candidates.positions[index];
      }
    }
  }
  return found;
}

template <class Isa>
[[gnu::flatten]] size_t screen(const Candidates& candidates, u32* hits) {
  switch (for_vectors(candidates.band).form) {
    case Form::kOneLimb:
      return screen_with<Isa, OneLimbLadder<Lanes<Isa>>>(candidates, hits);
    case Form::kNarrow:
      return screen_with<Isa, NarrowLadder<Lanes<Isa>>>(candidates, hits);
    case Form::kWide:
      return screen_with<Isa, WideLadder<Lanes<Isa>>>(candidates, hits);
    default:
      return test_portably(candidates, hits);
  }
}

}  // namespace bydiv
