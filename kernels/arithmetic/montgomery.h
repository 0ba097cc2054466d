// The integer ladders: Montgomery squaring on 2 to 9 limbs, for q < R / 8, where R is 2 to the
// power of all the limbs' bits. A limb leaves two or three bits of its word unused, so a whole
// column of products adds up in 64 bits, and carries move only once a column. They use no FP64.
// docs/arithmetic.md derives the bounds.
#pragma once

#include "common/block.h"
#include "kernels/arithmetic/ladder.h"

namespace bydiv {

// The bits of a limb, in ladders of up to five limbs. With more limbs a column has more products,
// so each limb is one bit shorter.
inline constexpr int kLimbBits = 30;
inline constexpr u32 kLimbMask = (1U << kLimbBits) - 1;

constexpr int montgomery_limb_bits(int limbs) { return limbs <= 5 ? kLimbBits : kLimbBits - 1; }
constexpr int montgomery_max_bits(int limbs) { return montgomery_limb_bits(limbs) * limbs - 3; }

template <int kLimbs>
struct MontgomerySetup {
  static constexpr int kBits = montgomery_limb_bits(kLimbs);
  static constexpr u32 kMask = (1U << kBits) - 1;
  static constexpr int kWidth = kBits * kLimbs;
  // A wider leading window costs more in shifts than the squaring that it saves.
  static constexpr int kMaxWindow = 80;

  // A step turns 2^(kWidth + e) into 2^(kWidth + 2e + bit). So the ladder runs on the power less
  // kWidth, and ends at the wanted power of 2 itself, not at its Montgomery form.
  Schedule schedule;
  // A power of more than 64 bits, less kWidth, starts with a long row of set bits. The schedule
  // holds its last 64 bits, and this many doubling steps come between its window and its steps.
  int leading_doublings = 0;
  int shift_bits;     // from `start` to the leading window
  u32 start[kLimbs];  // a power of 2 below every q of the progression
  u32 first[kLimbs];
  u32 stride[kLimbs];
  float tolerance;
  int witness_bits;
  bool negated;

  template <class Divisor = u128>
  BYDIV_HD MontgomerySetup(const ProgressionOf<Divisor>& progression, const Band& /*band*/)
      : tolerance(static_cast<float>(largest_hit_share(progression)) + 0x1p-18F),
        witness_bits(progression.witness_bits),
        negated(progression.negated) {
    const int divisor_bits = floor_log2(progression.first);
    assert(divisor_bits >= 1 && divisor_bits < kWidth - 3);
    u64 power = progression.exponent;
    if (progression.top_bit != 0) {
      assert(progression.top_bit >= 64 && progression.exponent >> 32 == 0);
      leading_doublings = progression.top_bit - 64;
      power = 0 - power;
    }
    int window_bits = static_cast<int>(power);
    if (progression.top_bit != 0 || power > kWidth) {
      schedule = Schedule(power - kWidth, kMaxWindow);
      window_bits = kWidth + schedule.window;
    }
    const int start_bits = window_bits < divisor_bits ? window_bits : divisor_bits;
    shift_bits = window_bits - start_bits;
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      const auto bit = static_cast<u32>(start_bits - kBits * i);
      start[i] = bit < kBits ? 1U << bit : 0;
      first[i] = word_at(progression.first, kBits * i) & kMask;
      stride[i] = word_at(progression.stride, kBits * i) & kMask;
    }
  }
};

// Holds 0 < x < 2q, with every limb below 2^kBits.
template <int kLimbs>
struct MontgomeryLadder {
  using Setup = MontgomerySetup<kLimbs>;
  using Index = u32;
  static constexpr int kBits = Setup::kBits;
  static constexpr u32 kMask = Setup::kMask;
  static_assert(kLimbs >= 2 && 3 * kLimbs < 1 << (64 - 2 * kBits),
                "a column holds up to 3 kLimbs products of two limbs, and a carry");
  static constexpr int kOperations = 3 * kLimbs * (kLimbs + 1) / 2;  // multiplications
  static constexpr bool kPairsSteps = false;
  static constexpr int kPerLane = 2;

  u32 q[kLimbs];
  u32 x[kLimbs];
  u32 negated_inverse;  // of q, modulo 2^32
  float scaled_reciprocal;

  MontgomeryLadder() = default;
  BYDIV_HD MontgomeryLadder(const Setup& setup, u32 j) {
    u64 column = 0;
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      column += u64{j} * setup.stride[i] + setup.first[i];
      q[i] = static_cast<u32>(column) & kMask;
      column >>= kBits;
    }
    start(setup);
  }

  // For a divisor that is no term of the setup's progression, but at least its first.
  BYDIV_HD MontgomeryLadder(const Setup& setup, const u32 (&divisor)[kLimbs]) {
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) q[i] = divisor[i];
    start(setup);
  }

  // x = (x^2 or 2x^2) / R mod q. The result is below 8q^2 / R + q <= 2q.
  template <bool kDouble>
  BYDIV_HD void square(const Setup& /*setup*/) {
    u32 m[kLimbs];
    u32 next[kLimbs];
    u64 column = 0;
    BYDIV_UNROLL
    for (int c = 0; c < 2 * kLimbs - 1; ++c) {
      BYDIV_UNROLL
      for (int i = 0; i < kLimbs; ++i) {
        const int other = c - i;
        if (other < 0 || other >= kLimbs) continue;
        if (i <= other) accumulate(column, x[i], x[other] << ((i < other) + kDouble));
        if (i < c) accumulate(column, m[i], q[other]);
      }
      if (c < kLimbs) {
        m[c] = (static_cast<u32>(column) * negated_inverse) & kMask;
        accumulate(column, m[c], q[0]);
      } else {
        next[c - kLimbs] = static_cast<u32>(column) & kMask;
      }
      column >>= kBits;
    }
    assert(column <= kMask);
    next[kLimbs - 1] = static_cast<u32>(column);
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) x[i] = next[i];
  }

  // x / q less the whole number nearest to it.
  [[nodiscard]] BYDIV_HD float closeness(const Setup& /*setup*/) const {
    const float ratio = scaled(x) * scaled_reciprocal;  // below 2, and off by less than 2^-19
    return ratio - ::rintf(ratio);
  }

  // Whether the candidate is a hit. Unlike the FP64 ladders' test, this one is exact.
  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    u32 residue[kLimbs];
    const bool reduced = subtract(x, q, residue);
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) residue[i] = reduced ? x[i] : residue[i];
    if (setup.negated) subtract(q, residue, residue);

    u32 limit[kLimbs];
    u32 bits_unlike_one = 0;
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      bits_unlike_one |= residue[i] ^ (i == 0 ? 1 : 0);
      limit[i] = q[i];
    }
    if (bits_unlike_one == 0) return true;
    if (setup.witness_bits >= kNoWitnesses) return false;
    BYDIV_NO_UNROLL
    for (int left = setup.witness_bits; left > 0; left -= kBits) {
      shift_right(limit, left < kBits ? left : kBits);
    }
    return !subtract(limit, residue, limit);
  }

 private:
  static constexpr int kMaxShift = 17;

  BYDIV_HD void start(const Setup& setup) {
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) x[i] = setup.start[i];
    negated_inverse = 0 - ((3 * q[0]) ^ 2);  // right to 5 bits; each round doubles that
    BYDIV_UNROLL
    for (int round = 0; round < 3; ++round) negated_inverse *= 2 + q[0] * negated_inverse;
    scaled_reciprocal = float_reciprocal(scaled(q));

    BYDIV_NO_UNROLL
    for (int left = setup.shift_bits; left > 0; left -= kMaxShift) {
      shift(left < kMaxShift ? left : kMaxShift);
    }
  }

  BYDIV_HD static void accumulate(u64& column, u32 a, u32 b) {
    assert(column <= kMaxU64 - u64{a} * b);
    column += wide_product(a, b);
  }

  // Sets difference = a - b modulo R, and returns whether a < b. It may be one of the operands.
  BYDIV_HD static bool subtract(const u32 (&a)[kLimbs], const u32 (&b)[kLimbs],
                                u32 (&difference)[kLimbs]) {
    i32 borrow = 0;
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      borrow += static_cast<i32>(a[i] - b[i]);
      difference[i] = static_cast<u32>(borrow) & kMask;
      borrow >>= kBits;
    }
    return borrow < 0;
  }

  // For 0 < bits <= kBits.
  BYDIV_HD static void shift_right(u32 (&limbs)[kLimbs], int bits) {
    BYDIV_UNROLL
    for (int i = 0; i + 1 < kLimbs; ++i) {
      limbs[i] = (limbs[i] >> bits | limbs[i + 1] << (kBits - bits)) & kMask;
    }
    limbs[kLimbs - 1] >>= bits;
  }

  // The value in units of its top limb, which keeps it within a float's range.
  BYDIV_HD static float scaled(const u32 (&limbs)[kLimbs]) {
    constexpr float kLimbDown = 1.0F / (1U << kBits);
    auto value = static_cast<float>(limbs[0]);
    BYDIV_UNROLL
    for (int i = 1; i < kLimbs; ++i) {
#ifdef __CUDA_ARCH__
      value = fmaf(value, kLimbDown, static_cast<float>(limbs[i]));
#else
      value = value * kLimbDown + static_cast<float>(limbs[i]);  // the same: the product is exact
#endif
    }
    return value;
  }

  // x = x * 2^bits mod q, for bits <= 17. The quotient is below 2^18. Its estimate is off by less
  // than one part in 2^20 and taken that much low, so it is never too high, nor 1.5 too low.
  BYDIV_HD void shift(int bits) {
    const u32 factor = 1U << bits;
    const float low_factor = static_cast<float>(factor) * (1 - 0x1p-20F);
    const auto quotient = static_cast<i32>(scaled(x) * scaled_reciprocal * low_factor);
    i64 column = 0;
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      column += i64{static_cast<i32>(x[i])} * static_cast<i32>(factor) +
                i64{-quotient} * static_cast<i32>(q[i]);
      x[i] = static_cast<u32>(column) & kMask;
      column >>= kBits;
    }
    assert(column == 0);
  }
};

}  // namespace bydiv
