// The integer ladder: Montgomery squaring on limbs of 30 bits, for q < R / 8 with R = 2^(30 limbs).
// The two spare bits of a word let whole columns add up in 64 bits, with no carries between them.
// It uses no FP64. docs/arithmetic.md derives its bounds.
#pragma once

#include "kernels/arithmetic/ladder.h"

namespace bydiv {

inline constexpr int kLimbBits = 30;
inline constexpr u32 kLimbMask = (1U << kLimbBits) - 1;

constexpr int montgomery_max_bits(int limbs) { return std::min(kLimbBits * limbs - 3, 128); }

template <int kLimbs>
struct MontgomerySetup {
  static constexpr int kWidth = kLimbBits * kLimbs;
  // A wider leading window costs more in shifts than the squaring that it saves.
  static constexpr int kMaxWindow = 80;

  // A step turns 2^(kWidth + e) into 2^(kWidth + 2e + bit). So the ladder runs on the exponent less
  // kWidth, and ends at 2^p mod q itself.
  Schedule schedule;
  int shift_bits;  // from `start` to the leading window
  u32 start[kLimbs];
  u32 first[kLimbs];
  u32 stride[kLimbs];
  float tolerance;
  int witness_bits;

  BYDIV_HD MontgomerySetup(const Progression& progression, const Band& /*band*/)
      : tolerance(static_cast<float>(largest_hit_share(progression)) + 0x1p-18F),
        witness_bits(progression.witness_bits) {
    assert(progression.first >= 3 && floor_log2(progression.first) < kWidth - 3);
    int window_bits = static_cast<int>(progression.exponent);
    if (progression.exponent > kWidth) {
      schedule = Schedule(progression.exponent - kWidth, kMaxWindow);
      window_bits = kWidth + schedule.window;
    }
    const int divisor_bits = floor_log2(progression.first);
    const int start_bits = window_bits < divisor_bits ? window_bits : divisor_bits;
    shift_bits = window_bits - start_bits;
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      start[i] = static_cast<u32>(u128{1} << start_bits >> (kLimbBits * i)) & kLimbMask;
      first[i] = static_cast<u32>(progression.first >> (kLimbBits * i)) & kLimbMask;
      stride[i] = static_cast<u32>(progression.stride >> (kLimbBits * i)) & kLimbMask;
    }
  }
};

// Holds 0 < x < 2q, every limb below 2^30.
template <int kLimbs>
struct MontgomeryLadder {
  static_assert(kLimbs >= 2 && 3 * kLimbs < 16, "a column holds up to 3 kLimbs * 2^60");
  using Setup = MontgomerySetup<kLimbs>;
  using Index = u32;
  static constexpr int kOperations = 3 * kLimbs * (kLimbs + 1) / 2;  // multiplications
  static constexpr bool kPairsSteps = false;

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
      q[i] = static_cast<u32>(column) & kLimbMask;
      column >>= kLimbBits;
      x[i] = setup.start[i];
    }
    negated_inverse = 0 - ((3 * q[0]) ^ 2);  // right to 5 bits; each round doubles that
    BYDIV_UNROLL
    for (int round = 0; round < 3; ++round) negated_inverse *= 2 + q[0] * negated_inverse;
    scaled_reciprocal = float_reciprocal(scaled(q));

    BYDIV_NO_UNROLL
    for (int left = setup.shift_bits; left > 0; left -= kMaxShift) {
      shift(left < kMaxShift ? left : kMaxShift);
    }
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
        m[c] = (static_cast<u32>(column) * negated_inverse) & kLimbMask;
        accumulate(column, m[c], q[0]);
      } else {
        next[c - kLimbs] = static_cast<u32>(column) & kLimbMask;
      }
      column >>= kLimbBits;
    }
    assert(column <= kLimbMask);
    next[kLimbs - 1] = static_cast<u32>(column);
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) x[i] = next[i];
  }

  [[nodiscard]] BYDIV_HD float closeness(const Setup& /*setup*/) const {
    const float ratio = scaled(x) * scaled_reciprocal;  // below 2, and off by less than 2^-19
    return ratio - ::rintf(ratio);
  }

  [[nodiscard]] BYDIV_HD u128 residue() const {
    // x can pass 2^128, so compare by limbs.
    u32 less_q[kLimbs];
    i32 borrow = 0;
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) {
      borrow += static_cast<i32>(x[i] - q[i]);
      less_q[i] = static_cast<u32>(borrow) & kLimbMask;
      borrow >>= kLimbBits;
    }
    return borrow < 0 ? joined(x) : joined(less_q);
  }

  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    const u128 r = residue();
    return r == 1 || (setup.witness_bits < 128 && r <= (joined(q) - 1) >> setup.witness_bits);
  }

 private:
  static constexpr int kMaxShift = 17;

  BYDIV_HD static void accumulate(u64& column, u32 a, u32 b) {
    assert(column <= kMaxU64 - u64{a} * b);
    column += wide_product(a, b);
  }

  BYDIV_HD static u128 joined(const u32 (&limbs)[kLimbs]) {
    u128 value = 0;
    BYDIV_UNROLL
    for (int i = kLimbs - 1; i >= 0; --i) value = value << kLimbBits | limbs[i];
    return value;
  }

  // The value over 2^(30 (kLimbs - 1)), which keeps it within a float's range.
  BYDIV_HD static float scaled(const u32 (&limbs)[kLimbs]) {
    auto value = static_cast<float>(limbs[0]);
    BYDIV_UNROLL
    for (int i = 1; i < kLimbs; ++i) {
#ifdef __CUDA_ARCH__
      value = fmaf(value, 0x1p-30F, static_cast<float>(limbs[i]));
#else
      value = value * 0x1p-30F + static_cast<float>(limbs[i]);  // the same: the product is exact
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
      x[i] = static_cast<u32>(column) & kLimbMask;
      column >>= kLimbBits;
    }
    assert(column == 0);
  }
};

}  // namespace bydiv
