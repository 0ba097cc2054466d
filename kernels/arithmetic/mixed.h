// The FP64 ladder for 2^50 <= q < 2^64. docs/arithmetic.md derives the bounds quoted here.
//
// It takes its quotient as the narrow form of two_limbs.h does, with the unit G = 2^13, but keeps
// no rounding error and no product of low limbs. Those come to less than 2^29, so the new x is the
// one number that near to the estimate which has the right low 32 bits. Integers give these.
#pragma once

#include "kernels/arithmetic/two_limbs.h"

namespace bydiv {

struct MixedSetup : TwoLimbSetup<false> {
  static constexpr int kSplitBits = 13;
  static constexpr int kMinBits = 50;
  static constexpr int kMaxBits = 64;

  u32 first_word;
  u32 stride_word;

  BYDIV_HD MixedSetup(const Progression& progression, const Band& band)
      : TwoLimbSetup(progression, band),
        first_word(static_cast<u32>(progression.first)),
        stride_word(static_cast<u32>(progression.stride)) {
    assert(band.split_bits == kSplitBits && schedule.window >= 32);
  }
};

// Holds x = a + b with |x| <= 0.51 q, where a is a multiple of G and -G < b <= 0.
template <class Real>
struct MixedLadder {
  using Setup = MixedSetup;
  using Index = u32;
  static constexpr int kOperations = 13;
  static constexpr bool kPairsSteps = true;

  Real q1;
  Real q0;
  Real inverse;  // of q1
  Real a;
  Real twice_b;
  u32 q_word;        // q mod 2^32
  u32 negated_word;  // -x mod 2^32

  MixedLadder() = default;
  BYDIV_HD MixedLadder(const Setup& setup, u32 j)
      : q_word(setup.first_word + j * setup.stride_word) {
    const Real position(j);
    const Real low = exact_fma(position, Real(setup.stride.low), Real(setup.first.low));
    const Real carry = nearest(low, Real(1.0), kSplit);
    q1 = exact_sum(exact_fma(position, Real(setup.stride.high), Real(setup.first.high)), carry);
    q0 = exact_sum(low, -carry);
    inverse = reciprocal(q1);

    const Real power(power_of_two(setup.schedule.window));
    const Quotient m1 = quotient(power, kSplit);
    reduce<false>({rounded_fma(-m1.value, q0, exact_fma(-m1.value, q1, power)), m1.word}, 0);
  }

  template <bool kDouble>
  BYDIV_HD void square(const Setup& /*setup*/) {
    reduce<kDouble>(begin_square(), negated_word * negated_word);
  }

  // The last step, always a doubling one, taken only as far as the fraction of its quotient.
  [[nodiscard]] BYDIV_HD Real closeness(const Setup& /*setup*/) const {
    return doubled_fraction(begin_square().sum, inverse);
  }

  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    MixedLadder last = *this;
    last.template square<true>(setup);
    return is_small_residue(last.a + last.twice_b / 2, q1 + q0, setup.witness_bits);
  }

 private:
  static constexpr int kSplit = Setup::kSplitBits;

  struct Quotient {
    Real value;
    u32 word;  // its count of units, modulo 2^32
  };

  // About x^2 - m1 * q: below 2^78, and off by b^2 and by two roundings of 2^24.
  struct Partial {
    Real sum;
    u32 m1_word;
  };

  [[nodiscard]] BYDIV_HD Quotient quotient(const Real& value, int unit_bits) const {
    const Real rounder(rounder_for(unit_bits));
    const Real anchored = rounded_fma(value, inverse, rounder);
    return {exact_sum(anchored, -rounder), low_word(anchored)};
  }

  [[nodiscard]] BYDIV_HD Partial begin_square() const {
    const Real high = a * a;
    const Quotient m1 = quotient(high, kSplit);
    const Real top = exact_sum(exact_fma(-m1.value, q1, high), exact_fma(a, a, -high));
    return {rounded_fma(-m1.value, q0, rounded_fma(a, twice_b, top)), m1.word};
  }

  // To double, it rounds m0 to halves. `square_word` is x^2 mod 2^32.
  template <bool kDouble>
  BYDIV_HD void reduce(const Partial& partial, u32 square_word) {
    constexpr u32 kBias = 1U << 31;
    const Quotient m0 = quotient(partial.sum, kDouble ? -1 : 0);
    const Real rest = exact_fma(-m0.value, q1, partial.sum);
    const u32 m_word = (partial.m1_word << (kSplit + kDouble)) + m0.word;
    negated_word = m_word * q_word - (square_word << kDouble);

    // `anchored` is the estimate of x, a multiple of G, beside a rounder and the bias. The bias
    // makes the estimate's excess over x positive.
    const Real anchor(rounder_for(kSplit, kBias >> kSplit));
    const Real anchored = scaled_sum<kDouble>(rest, anchor);
    const u32 excess = (low_word(anchored) << kSplit) + negated_word;
    assert(excess > kBias - (1U << 29) && excess < kBias + (1U << 29));
    a = exact_sum(anchored, Real(-rounder_for(kSplit, excess >> kSplit)));
    twice_b = -Real(2 * excess % (2U << kSplit));
  }
};

}  // namespace bydiv
