// What all ladders share. A ladder computes a power of 2 modulo one candidate q of a progression,
// or modulo a vector of them. Every ladder type has these members:
//
//   Setup(progression, band)   the values that are the same for the whole progression, among them
//                              `schedule` (the squarings to do) and `tolerance`
//   Ladder(setup, j)           starts at x = 2^(the leading window) modulo q = first + j * stride
//   square<kDouble>(setup)     one step: x = x^2, or 2x^2
//   closeness(setup)           after the last step, a cheap first test: its absolute value is at
//                              most `tolerance` if the candidate is a hit
//   is_hit(setup)              the precise test, for the few candidates that pass the first
//   kOperations                the FP64 operations, or integer multiplications, of one step
//   kPairsSteps                whether a GPU's loop takes two steps a turn (timed on an H200)
//   kPerLane                   how many ladders a GPU's lane takes together (the same)
//
// A candidate's residue is its power of 2 modulo q or, in a negated progression, q less that. A hit
// is a residue that is 1, or at most q / 2^witness_bits. is_hit() may also pass a residue that
// exceeds this limit by one part in 2^40.
#pragma once

#include <cassert>

#include "kernels/arithmetic/real.h"
#include "kernels/arithmetic/wide.h"

namespace bydiv {

// The candidates q = first + j * stride of one exponent, for 0 <= j < kMaxProgressionLength.
template <class Divisor>
struct ProgressionOf {
  Divisor first;
  Divisor stride;
  u64 exponent;  // the ladder raises 2 to this power, unless `top_bit` is set
  int witness_bits;
  bool negated = false;  // a factor gives -1, not 1, as for Wagstaff numbers
  // 0, or from 64 up for a power too long for a word. The power is then 2^top_bit - exponent, with
  // an exponent below 2^32. Only the integer ladders take these.
  int top_bit = 0;
};
using Progression = ProgressionOf<u128>;
using WideProgression = ProgressionOf<Wide>;
inline constexpr u32 kMaxProgressionLength = 1U << 28;

BYDIV_HD Wide divisor_at(const Progression& progression, u32 j) {
  return {progression.first + progression.stride * j};
}
BYDIV_HD Wide divisor_at(const WideProgression& progression, u32 j) {
  return advanced(progression.first, progression.stride, j);
}

enum class LadderKind {
  kOneLimb,
  kMixed64,
  kBarrett,
  kMixed81,
  kNarrow,
  kWide,
  kMontgomery2,
  kMontgomery3,
  kMontgomery4,
  kMontgomery5,
  kMontgomery6,
  kMontgomery7,
  kMontgomery8,
  kMontgomery9,
};

// A form of ladder, and the 2^low_bits <= q < 2^high_bits that it is used for.
struct Band {
  LadderKind kind;
  int low_bits;
  int high_bits;
  int split_bits = 0;  // where the two-limb forms divide a number
  bool wide = false;   // its candidates come as a WideProgression
};

// The FP64 forms take odd exponents from here up.
inline constexpr u64 kFirstFp64Exponent = 256;

// The bits of the exponent below its leading window. For base 2 a window's power is a shift, so the
// leading window is as wide as one reduction allows, and each later set bit is a doubling inside
// its squaring.
struct Schedule {
  // A word holds one bit for each step, the first step's at the top, and then a set bit as an end
  // mark. The loop shifts the word left until only the mark remains, so it needs no counter: on a
  // GPU, each instruction in that loop costs 1% of a search.
  static constexpr u32 kNoSteps = 1U << 31;
  static constexpr int kStepsInWord = 31;

  int window = 0;  // the value of the leading window
  int steps = 0;
  u32 word = kNoSteps;
  u32 next_word = 0;  // 0 if the first holds every step

  Schedule() = default;
  BYDIV_HD Schedule(u64 exponent, int max_window) {
    const int spare = floor_log2(exponent) - floor_log2(max_window);
    steps = spare > 0 ? spare : 0;
    if (exponent >> steps > static_cast<u64>(max_window)) ++steps;
    assert(steps <= 2 * kStepsInWord);
    window = static_cast<int>(exponent >> steps);
    const int later = steps > kStepsInWord ? steps - kStepsInWord : 0;
    word = word_of(exponent >> later, steps - later);
    if (later > 0) next_word = word_of(exponent, later);
  }

 private:
  BYDIV_HD static u32 word_of(u64 bits, int count) {
    return (static_cast<u32>(bits) << 1 | 1) << (kStepsInWord - count);
  }
};

// One step of several independent ladders, whose operations hide each other's latency. A ladder
// with a long step offers it in two halves. All first halves then run before any second half, which
// puts independent operations close enough together for a processor to overlap them.
template <class Ladder, int kCount>
BYDIV_HD void step_together(const typename Ladder::Setup& setup, Ladder (&ladders)[kCount],
                            bool doubling) {
  if constexpr (requires { typename Ladder::Half; }) {
    typename Ladder::Half halves[kCount];
    BYDIV_UNROLL
    for (int i = 0; i < kCount; ++i) halves[i] = ladders[i].begin_square(setup);
    if (doubling) {
      BYDIV_UNROLL
      for (int i = 0; i < kCount; ++i) ladders[i].template finish_square<true>(setup, halves[i]);
    } else {
      BYDIV_UNROLL
      for (int i = 0; i < kCount; ++i) ladders[i].template finish_square<false>(setup, halves[i]);
    }
  } else if (doubling) {
    BYDIV_UNROLL
    for (int i = 0; i < kCount; ++i) ladders[i].template square<true>(setup);
  } else {
    BYDIV_UNROLL
    for (int i = 0; i < kCount; ++i) ladders[i].template square<false>(setup);
  }
}

// Takes ladders from their leading window through every step of the schedule.
template <class Ladder, int kCount>
BYDIV_HD void Pow2ModWindowed(const typename Ladder::Setup& setup, Ladder (&ladders)[kCount]) {
  constexpr u32 kEnd = Schedule::kNoSteps;
  const auto top = [](u32 word) { return static_cast<i32>(word) < 0; };
  if constexpr (requires { setup.leading_doublings; }) {
    BYDIV_NO_UNROLL
    for (int left = setup.leading_doublings; left > 0; --left) step_together(setup, ladders, true);
  }
  BYDIV_NO_UNROLL
  for (u32 word = setup.schedule.word, next = setup.schedule.next_word; word != 0;
       word = next, next = 0) {
    if constexpr (kOnDevice && Ladder::kPairsSteps) {
      constexpr u32 kEndsOfOddCounts = 0x55555555;
      if ((word & (0 - word) & kEndsOfOddCounts) != 0) {
        step_together(setup, ladders, top(word));
        word <<= 1;
      }
      BYDIV_NO_UNROLL
      for (; word != kEnd; word <<= 2) {
        step_together(setup, ladders, top(word));
        step_together(setup, ladders, top(word << 1));
      }
    } else {
      BYDIV_NO_UNROLL
      for (; word != kEnd; word <<= 1) step_together(setup, ladders, top(word));
    }
  }
}

// The largest residue / q of any hit in the progression.
template <class Divisor>
BYDIV_HD double largest_hit_share(const ProgressionOf<Divisor>& progression) {
  const int divisor_bits = floor_log2(progression.first);
  return power_of_two(progression.witness_bits < divisor_bits ? -progression.witness_bits
                                                              : -divisor_bits);
}

// Whether a candidate q whose power of 2 is congruent to x is a hit. Requires |x| < q. Both numbers
// may be off by one part in 2^42.
BYDIV_HD bool is_small_residue(double x, double q, int witness_bits, bool negated) {
  if (negated) x = -x;
  const double residue = x < 0 ? x + q : x;
  return residue == 1 || residue <= q * power_of_two(-witness_bits) * (1 + 0x1p-40);
}

}  // namespace bydiv
