// What all ladders share. A ladder computes 2^p mod q for one candidate q of a progression, or for
// a vector of them, and offers:
//
//   Setup(progression, band)   what is common to the progression: `schedule` and `tolerance`
//   Ladder(setup, j)           the leading window's power of two, for q = first + j * stride
//   square<kDouble>(setup)     x = x^2, or 2x^2
//   closeness(setup)           after the schedule: at most `tolerance` in size if there is a hit
//   is_hit(setup)              the tighter test, for the few that pass the first
//   kPairsSteps                whether an H200 runs it faster with two steps to a turn of the loop
//
// A hit is a residue that is 1, or at most q / 2^witness_bits. is_hit() may also pass residues
// that exceed the latter by one part in 2^40.
#pragma once

#include <cassert>

#include "kernels/arithmetic/real.h"

namespace bydiv {

// The candidates q = first + j * stride of one exponent, for 0 <= j < kMaxProgressionLength.
struct Progression {
  u128 first;
  u128 stride;
  u64 exponent;
  int witness_bits;
};
inline constexpr u32 kMaxProgressionLength = 1U << 28;

enum class LadderKind {
  kOneLimb,
  kMixed64,
  kMixed76,
  kMixed81,
  kNarrow,
  kWide,
  kMontgomery2,
  kMontgomery3,
  kMontgomery4,
  kMontgomery5
};

// A form of ladder, and the 2^low_bits <= q < 2^high_bits that it is used for.
struct Band {
  LadderKind kind;
  int low_bits;
  int high_bits;
  int split_bits = 0;  // where the two-limb forms divide a number
};

// The FP64 forms take odd exponents from here up.
inline constexpr u64 kFirstFp64Exponent = 256;

// The bits of the exponent below its leading window. For base 2 a window's power is a shift, so the
// leading window is as wide as one reduction allows, and each later set bit is a doubling inside
// its squaring.
struct Schedule {
  // The steps' bits stand at the top of a word, the first one highest, and a set bit marks their
  // end. A GPU then counts nothing: each instruction in its loop costs 1% of a search.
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

// One step of several independent ladders, whose operations hide each other's latency. Those with a
// long step take it in two halves, which shortens the chains that a processor must see past.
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

template <class Ladder, int kCount>
BYDIV_HD void Pow2ModWindowed(const typename Ladder::Setup& setup, Ladder (&ladders)[kCount]) {
  constexpr u32 kEnd = Schedule::kNoSteps;
  const auto top = [](u32 word) { return static_cast<i32>(word) < 0; };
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
BYDIV_HD double largest_hit_share(const Progression& progression) {
  const int divisor_bits = floor_log2(progression.first);
  return power_of_two(progression.witness_bits < divisor_bits ? -progression.witness_bits
                                                              : -divisor_bits);
}

// Whether x, with |x| < q, stands for a hit. Both may be off by one part in 2^42.
BYDIV_HD bool is_small_residue(double x, double q, int witness_bits) {
  const double residue = x < 0 ? x + q : x;
  return residue == 1 || residue <= q * power_of_two(-witness_bits) * (1 + 0x1p-40);
}

}  // namespace bydiv
