// The only file compiled for AVX2. It must emit no inline function that other files use too, or the
// linker might hand them this copy: so it is flattened, and keeps clear of the standard containers.
#include <immintrin.h>

#include "kernels/arithmetic/bands.h"
#include "kernels/cpu/ladders.h"

namespace bydiv {
namespace {

// Several registers of doubles. Each operation is issued for all of them before the next, which
// fills the pipes in program order.
struct Lanes {
  static constexpr int kRegisters = 4;
  static constexpr int kCount = 4 * kRegisters;

  __m256d part[kRegisters];

  Lanes() = default;
  BYDIV_HD explicit Lanes(double value) {
    BYDIV_UNROLL
    for (__m256d& each : part) each = _mm256_set1_pd(value);
  }
};

template <class Part>
BYDIV_HD Lanes lanes_of(const Part& part) {
  Lanes lanes;
  BYDIV_UNROLL
  for (int i = 0; i < Lanes::kRegisters; ++i) lanes.part[i] = part(i);
  return lanes;
}

BYDIV_HD Lanes operator-(const Lanes& a) {
  return lanes_of([&](int i) { return -a.part[i]; });
}
BYDIV_HD Lanes operator+(const Lanes& a, const Lanes& b) {
  return lanes_of([&](int i) { return a.part[i] + b.part[i]; });
}
BYDIV_HD Lanes operator-(const Lanes& a, const Lanes& b) { return a + -b; }
BYDIV_HD Lanes operator*(const Lanes& a, const Lanes& b) {
  return lanes_of([&](int i) { return a.part[i] * b.part[i]; });
}
BYDIV_HD Lanes rounded_fma(const Lanes& a, const Lanes& b, const Lanes& c) {
  return lanes_of([&](int i) { return _mm256_fmadd_pd(a.part[i], b.part[i], c.part[i]); });
}
BYDIV_HD Lanes rough_reciprocal(const Lanes& x) {
  return lanes_of([&](int i) { return 1.0 / x.part[i]; });
}

BYDIV_HD Lanes load_positions(const u32* positions) {
  return lanes_of([&](int i) {
    return _mm256_cvtepi32_pd(_mm_loadu_si128(reinterpret_cast<const __m128i*>(positions + 4 * i)));
  });
}

// Bit i: lane i is at most `tolerance` in size.
BYDIV_HD u32 lanes_within(const Lanes& x, double tolerance) {
  u32 mask = 0;
  BYDIV_UNROLL
  for (int i = 0; i < Lanes::kRegisters; ++i) {
    const __m256d size = _mm256_andnot_pd(_mm256_set1_pd(-0.0), x.part[i]);
    mask |= _mm256_movemask_pd(_mm256_cmp_pd(size, _mm256_set1_pd(tolerance), _CMP_LE_OQ)) << 4 * i;
  }
  return mask;
}

template <class Ladder>
[[gnu::flatten]] size_t screen(const Candidates& candidates, u32* hits) {
  constexpr int kInFlight = 3;
  const typename Ladder::Setup setup(candidates.progression, candidates.band);
  size_t found = 0;
  for (size_t first = 0; first < candidates.count; first += kInFlight * Lanes::kCount) {
    Ladder ladders[kInFlight];
    for (int i = 0; i < kInFlight; ++i) {
      ladders[i] = Ladder(setup, load_positions(candidates.positions + first + i * Lanes::kCount));
    }
    Pow2ModWindowed(setup, ladders);
    for (int i = 0; i < kInFlight; ++i) {
      for (u32 close = lanes_within(ladders[i].closeness(setup), setup.tolerance); close != 0;
           close &= close - 1) {
        const size_t index = first + i * Lanes::kCount + __builtin_ctz(close);
        if (index < candidates.count) hits[found++] = candidates.positions[index];
      }
    }
  }
  return found;
}

}  // namespace

size_t screen_with_avx2(const Candidates& candidates, u32* hits) {
  switch (candidates.band.form) {
    case Form::kOneLimb:
      return screen<OneLimbLadder<Lanes>>(candidates, hits);
    case Form::kNarrow:
      return screen<NarrowLadder<Lanes>>(candidates, hits);
    case Form::kWide:
      return screen<WideLadder<Lanes>>(candidates, hits);
    default:
      return test_portably(candidates, hits);
  }
}

}  // namespace bydiv
