// The GPU's FP64 ladders on either side of barrett.h's: from 2^50 to 2^64, and from 2^78 to 2^81.
// docs/arithmetic.md derives the bounds quoted here.
//
// They take the quotient in two parts as two_limbs.h does, with the unit G = 2^kSplit, but keep no
// rounding error. That leaves an estimate of the new x. Integer multiplications, which a GPU runs
// beside FP64, give the true low bits, and only one number with those bits is near the estimate.
//
//           operations          the words give    b            exact for
//   short   13, and 8 on words  x mod 2^32        0 <= b < G   2^50 <= q < 2^64, G = 2^13
//   long    15, and 10          b, a / G mod 2^32 |b| <= G     2^10 G^2 <= q < 2^51 G, G <= 2^30
#pragma once

#include "kernels/arithmetic/two_limbs.h"

namespace bydiv {

inline constexpr int kShortSplitBits = 13;

constexpr bool mixed_is_exact(const Band& band) {
  const int g = band.split_bits;
  return band.high_bits <= g + 51 &&
         (g == kShortSplitBits ? band.low_bits >= 50
                               : band.low_bits >= std::max(2 * g + 10, 64) && g <= 30);
}

template <int kSplit>
struct MixedSetup : TwoLimbSetup<false> {
  // The low 32 bits of a number, and of its high limb counted in units of G. Both are negated, so
  // that the ladder adds every product of words, which takes one multiply-add.
  struct NegatedWords {
    u32 whole;
    u32 units;  // of the high limb

    BYDIV_HD explicit NegatedWords(u128 value)
        : whole(0 - static_cast<u32>(value)),
          units(0 - static_cast<u32>(Limbs::units_of(value, kSplit))) {}
  };

  NegatedWords first_words;
  NegatedWords stride_words;

  BYDIV_HD MixedSetup(const Progression& progression, const Band& band)
      : TwoLimbSetup(progression, {band.kind, band.low_bits, band.high_bits, kSplit}),
        first_words(progression.first),
        stride_words(progression.stride) {
    assert(band.split_bits == kSplit);
    assert(schedule.window >= kSplit + 32);  // so the leading window's words are 0
  }
};

// Holds x = a + b with |x| <= 0.51 q, where a is a multiple of G. The doubles work on a quarter of
// each square, (a / 2)^2 + (a / 2) b, which spares doubling a limb.
template <class Real, int kSplit>
struct MixedLadder {
  using Setup = MixedSetup<kSplit>;
  using Index = u32;
  static constexpr int kSplitBits = kSplit;
  static constexpr bool kShort = kSplit == kShortSplitBits;
  static constexpr int kOperations = kShort ? 13 : 15;
  static constexpr bool kPairsSteps = true;
  static constexpr int kPerLane = 2;

  Real quarter_q1;
  Real quarter_q0;
  Real q0;
  Real inverse;  // of quarter_q1
  u32 negated_q;
  u32 negated_q1;  // in units
  u32 negated_q0;

  Real half_a;
  Real b;
  u32 x_word;     // short form only
  u32 a_word;     // long form only: a / G mod 2^31
  u32 b_word;     // long form only
  double anchor;  // the rounder of half_a, with its last correction as the extra units

  MixedLadder() = default;
  BYDIV_HD MixedLadder(const Setup& setup, u32 j) {
    const Real position(j);
    const Real rounder(rounder_for(kSplit));
    Real q1 = exact_fma(position, Real(setup.stride.high), Real(setup.first.high));
    u32 first_units = setup.first_words.units;
    const auto move_units = [&](const Real& anchored) {
      const Real units = exact_sum(anchored, -rounder);
      q1 = exact_sum(q1, units);
      first_units -= low_word(anchored);
      return units;
    };
    const Real stride_low(setup.stride.low);
    Real low;
    if constexpr (kSplit > 25) {  // j * stride.low can pass 2^53
      const Real units = move_units(rounded_fma(position, stride_low, rounder));
      low = exact_sum(exact_fma(position, stride_low, -units), Real(setup.first.low));
    } else {
      low = exact_fma(position, stride_low, Real(setup.first.low));
    }
    q0 = exact_sum(low, -move_units(low + rounder));

    quarter_q1 = q1 * Real(0.25);
    negated_q = multiply_add(j, setup.stride_words.whole, setup.first_words.whole);
    negated_q1 = multiply_add(j, setup.stride_words.units, first_units);
    negated_q0 = multiply_add(negated_q1, 0 - kUnit, negated_q);
    start(setup);
  }

  BYDIV_HD MixedLadder(const Setup& setup, const SplitDivisor<Real>& q)
      : quarter_q1(exact_fma(q.anchored, Real(0.25), Real(-rounder_for(kSplit - 2)))),
        q0(q.low),
        negated_q1(low_word(exact_sum(Real(2 * rounder_for(kSplit)), -q.anchored))),
        negated_q0(low_word(exact_sum(Real(rounder_for(0)), -q.low))) {
    negated_q = multiply_add(negated_q1, kUnit, negated_q0);
    start(setup);
  }

  // The part of a squaring that is the same whether or not it doubles. `quarter` is a quarter of
  // x^2 - b^2 - m1 * q, which is at most 1.81 G q, after two roundings of at most G^2 / 4.
  struct Half {
    Real quarter;
    u32 m1_word;
  };

  [[nodiscard]] BYDIV_HD Half begin_square(const Setup& /*setup*/) const {
    const Real high = half_a * half_a;
    const Quotient m1 = quotient(high, kSplit);
    const Real top =
        exact_sum(exact_fma(-m1.value, quarter_q1, high), exact_fma(half_a, half_a, -high));
    return {rounded_fma(-m1.value, quarter_q0, rounded_fma(half_a, b, top)), m1.word};
  }

  // The rest of a squaring. A step that doubles too rounds m0 to a multiple of 1/2, not of 1.
  template <bool kDouble>
  BYDIV_HD void finish_square(const Setup& /*setup*/, const Half& half) {
    const Quotient m0 = quotient(half.quarter, kDouble ? -1 : 0);
    const Real quarter_rest = exact_fma(-m0.value, quarter_q1, half.quarter);
    if constexpr (kShort) {
      correct_by_one_word<kDouble>(quarter_rest, half.m1_word, m0.word);
    } else {
      correct_by_two_words<kDouble>(quarter_rest, half.m1_word, m0);
    }
  }

  template <bool kDouble>
  BYDIV_HD void square(const Setup& setup) {
    finish_square<kDouble>(setup, begin_square(setup));
  }

  // The cheap first test for a hit. It begins the last step, which always doubles as the exponent
  // is odd, but computes only the fractional part of the quotient by q. That is near 0 for a hit.
  [[nodiscard]] BYDIV_HD Real closeness(const Setup& setup) const {
    return doubled_fraction(begin_square(setup).quarter, inverse);
  }

  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    MixedLadder last = *this;
    last.template square<true>(setup);
    return is_small_residue(2 * last.half_a + last.b, 4 * (quarter_q1 + quarter_q0),
                            setup.witness_bits, setup.negated);
  }

 private:
  static constexpr u32 kUnit = 1U << kSplit;
  // A correction can be negative. With this added it is positive, and can be passed to
  // rounder_for() as its `extra`.
  static constexpr u32 kBias = 1U << 31;

  struct Quotient {
    Real value;
    u32 word;  // its count of units
  };

  BYDIV_HD void start(const Setup& setup) {
    quarter_q0 = q0 * Real(0.25);
    inverse = reciprocal(quarter_q1);
    b = Real(0.0);
    x_word = a_word = b_word = 0;
    anchor = kept_rounder<kSplit - 1, 0>();

    // The leading window is a square with no low limb, and needs only the reduction.
    const Real power(power_of_two(setup.schedule.window - 2));
    const Quotient m1 = quotient(power, kSplit);
    const Real top = exact_fma(-m1.value, quarter_q1, power);
    finish_square<false>(setup, {rounded_fma(-m1.value, quarter_q0, top), m1.word});
  }

  [[nodiscard]] BYDIV_HD Quotient quotient(const Real& quarter, int unit_bits) const {
    const Real rounder(rounder_for(unit_bits));
    const Real anchored = rounded_fma(quarter, inverse, rounder);
    return {exact_sum(anchored, -rounder), low_word(anchored)};
  }

  // The short form's new x. The doubles give an estimate, which leaves out the rounding errors and
  // both products of low limbs, less than 2^29 in all. The words give x modulo 2^32, and so the
  // correction.
  template <bool kDouble>
  BYDIV_HD void correct_by_one_word(const Real& quarter_rest, u32 m1_word, u32 m0_word) {
    const u32 m_word = multiply_add(m1_word, kUnit << kDouble, m0_word);
    x_word = multiply_add(m_word, negated_q, x_word * x_word << kDouble);

    // The rounder is negative, so low_word(estimate) is minus the estimate's count of units.
    const Real estimate = exact_fma(quarter_rest, Real(kDouble ? 8.0 : 4.0),
                                    Real(-kept_rounder<kSplit, (kBias >> kSplit)>()));
    const u32 correction = multiply_add(low_word(estimate), kUnit, x_word);
    assert(correction > kBias - (1U << 29) && correction < kBias + (1U << 29));
    set_extra(anchor, correction >> kSplit);
    half_a = exact_fma(estimate, Real(0.5), Real(anchor));
    b = Real(correction % kUnit);
  }

  // The long form's new x. The products of low limbs are split into a carry into a, and the new b.
  // With that carry, the estimate of a is off only by the rounding errors, at most G units, and
  // a_word gives the correction.
  template <bool kDouble>
  BYDIV_HD void correct_by_two_words(const Real& quarter_rest, u32 m1_word, const Quotient& m0) {
    // kBias ends up in the top bit of a_word. That does no harm: the bit is only ever multiplied by
    // even numbers, modulo 2^32.
    const Real rounder(kept_rounder<kSplit - kDouble, kBias>());
    const Real carry = rounded_fma(-m0.value, q0, rounded_fma(b, b, rounder));
    const Real estimate = exact_fma(quarter_rest, Real(4.0), carry);

    const u32 carry_word = low_word(carry);
    const u32 twice_b = word_sum(b_word, b_word);
    const u32 a_and_twice_b = multiply_add(a_word, kUnit, twice_b);
    if constexpr (kDouble) {
      a_word = multiply_add(multiply_add(m1_word, negated_q, a_word * a_and_twice_b), 2,
                            multiply_add(m0.word, negated_q1, carry_word));
    } else {
      a_word = multiply_add(a_word, a_and_twice_b, carry_word);
      a_word = multiply_add(m0.word, negated_q1, multiply_add(m1_word, negated_q, a_word));
    }
    b_word = multiply_add(carry_word, 0 - kUnit, b_word * (kDouble ? twice_b : b_word));
    b_word = multiply_add(m0.word, negated_q0, b_word);

    const u32 excess = word_sum(low_word(estimate) - a_word, kBias);
    assert(excess >= kBias - kUnit && excess <= kBias + kUnit);
    set_extra(anchor, excess);
    half_a = kDouble ? exact_sum(estimate, Real(-anchor))
                     : exact_fma(estimate, Real(0.5), Real(-anchor));
    b = Real(static_cast<i32>(b_word));
  }
};

}  // namespace bydiv
