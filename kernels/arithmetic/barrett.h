// The GPU's FP64 ladder for 2^64 <= q < 2^78. docs/arithmetic.md derives the bounds quoted here.
//
// A squaring multiplies x^2 by a reciprocal of q that is held to about 100 bits. The quotient's
// whole part gives the low 64 bits of the new x, in integer words. Its fraction, times q, gives the
// few bits above those. What limits a GPU here is how many registers the operations read, and this
// form reads the fewest.
#pragma once

#include "kernels/arithmetic/two_limbs.h"

namespace bydiv {

inline constexpr int kWordBits = 32;

constexpr bool barrett_is_exact(const Band& band) {
  return band.low_bits >= 64 && band.high_bits <= 78;
}

struct BarrettSetup {
  Schedule schedule;  // without the last step, which closeness() and is_hit() take
  Limbs first;
  Limbs stride;  // inexact only if the progression has no second term in the band
  float tolerance;
  int witness_bits;
  bool negated;

  BYDIV_HD BarrettSetup(const Progression& progression, const Band& band)
      : schedule(progression.exponent / 2,
                 2 * floor_log2(progression.first) + 4),  // 2^window <= 16 q^2
        first(progression.first, kWordBits),
        stride(progression.stride, kWordBits),
        tolerance(static_cast<float>(largest_hit_share(progression) + 0x1p-15)),
        witness_bits(progression.witness_bits),
        negated(progression.negated) {
    assert_takes(band, progression);
    assert(schedule.window >= 64);  // so the leading window's words are 0
  }
};

// Holds x = a - b with -1.001 q <= x <= 0.501 q, where a is a multiple of 2^32 and b a signed word.
// The doubles work on a quarter of each square, (a / 2)^2 - (a / 2) b, which spares doubling a
// limb.
template <class Real>
struct BarrettLadder {
  using Setup = BarrettSetup;
  using Index = u32;
  static constexpr int kOperations = 10;
  static constexpr bool kPairsSteps = true;
  static constexpr int kPerLane = 3;

  Real inverse;  // -1 / q = inverse * (1 + error)
  Real error;
  float rough_q;
  Words q;

  Real half_a;
  Real b;
  u32 a_word;  // a / 2^32
  u32 b_word;

  BarrettLadder() = default;
  BYDIV_HD BarrettLadder(const Setup& setup, u32 j) : BarrettLadder(setup, divisor(setup, j)) {}

  // `split` has the unit 2^32, and a low limb of up to a whole unit.
  BYDIV_HD BarrettLadder(const Setup& setup, const SplitDivisor<Real>& split) {
    const Real low = exact_sum(split.low, Real(rounder_for(0)));
    q = {low_word(low), low_word(split.anchored) + high_word(low) - high_word(rounder_for(0))};

    const Real q1 = exact_sum(split.anchored, Real(-rounder_for(kWordBits)));
    const Real rounded = q1 + split.low;
    rough_q = to_float(rounded);
    inverse = -reciprocal(rounded);
    error = rounded_fma(split.low, inverse, rounded_fma(q1, inverse, Real(1.0)));

    // The leading window is a square with no low limb, and needs only the reduction.
    const Real power(power_of_two(setup.schedule.window - 2));
    const Quotient quotient = divide<false>({power, power * error, 0});
    become<false>(plus_multiple({kUnderHalf, 0}, quotient), quotient);
  }

  // The part of a squaring that is the same whether or not it doubles.
  struct Half {
    Real high;  // high + low is a quarter of x^2 - b^2, times 1 + error
    Real low;
    u32 cross;  // the low word of a b / 2^32
  };

  [[nodiscard]] BYDIV_HD Half begin_square(const Setup& /*setup*/) const {
    const Real high = half_a * half_a;
    const Real lost = exact_fma(half_a, half_a, -high);
    return {high, rounded_fma(high, error, rounded_fma(half_a, -b, lost)), a_word * b_word};
  }

  template <bool kDouble>
  BYDIV_HD void finish_square(const Setup& /*setup*/, const Half& half) {
    const Quotient quotient = divide<kDouble>(half);
    become<kDouble>(plus_multiple(square_words<kDouble>(half), quotient), quotient);
  }

  template <bool kDouble>
  BYDIV_HD void square(const Setup& setup) {
    finish_square<kDouble>(setup, begin_square(setup));
  }

  // The cheap first test for a hit: the fractional part of the last step's quotient, which is near
  // 0 for a hit. That step always doubles, as the exponent is odd.
  [[nodiscard]] BYDIV_HD float closeness(const Setup& setup) const {
    const u32 fraction = low_word(last_quotient(begin_square(setup)).low)
                         << (kWordBits - kFractionBits);
    return static_cast<float>(static_cast<i32>(fraction)) * -0x1p-32F;
  }

  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    const Half half = begin_square(setup);
    // Adding 1/2 rounds the quotient to the nearest whole number, so a small x stays small.
    Quotient quotient = last_quotient(half);
    quotient.low = exact_sum(quotient.low, Real(power_of_two(quotient_unit_bits(true) - 1)));
    const Words words = plus_multiple(square_words<true>(half), quotient);
    const float share = 0.5F - static_cast<float>(quotient.fraction()) / (1 << kFractionBits);
    const i64 top =
        ::llrintf(0x1p-64F * share * rough_q - 0x1p-32F * static_cast<float>(words.high));
    const i128 x = i128{top} * (i128{1} << 64) + words.both() - kUnderHalf;
    return is_small_residue(static_cast<double>(x), -1 / inverse, setup.witness_bits,
                            setup.negated);
  }

 private:
  // The words of a number always have this added, which rounds the high one to nearest, with ties
  // going down.
  static constexpr u32 kUnderHalf = (1U << 31) - 1;

  static constexpr int kFractionBits = 17;

  // A Quotient's unit is 2 to this power, which makes up for the quarter, and for any doubling.
  BYDIV_HD static constexpr int quotient_unit_bits(bool doubling) { return doubling ? -3 : -2; }

  // Minus a square over q, in two parts that are each beside a rounder. `high` counts multiples of
  // 2^32. `low` is the rest, which is below 2^34 in size, to kFractionBits binary places.
  struct Quotient {
    Real high;
    Real low;

    [[nodiscard]] BYDIV_HD u32 fraction() const { return low_word(low) % (1U << kFractionBits); }
    [[nodiscard]] BYDIV_HD Words rounded_down() const {
      const Words rest{low_word(low), high_word(low)};
      return {rest.from_bit(kFractionBits), low_word(high) + (rest.high >> kFractionBits)};
    }
  };

  BYDIV_HD static SplitDivisor<Real> divisor(const Setup& setup, u32 j) {
    const Real position(j);
    const Real rounder(rounder_for(kWordBits));
    const Real stride_low(setup.stride.low);
    const Real carry = rounded_fma(position, stride_low, rounder);
    return {exact_sum(carry, exact_fma(position, Real(setup.stride.high), Real(setup.first.high))),
            exact_sum(exact_fma(position, stride_low, exact_sum(rounder, -carry)),
                      Real(setup.first.low))};
  }

  template <bool kDouble>
  [[nodiscard]] BYDIV_HD Quotient divide(const Half& half) const {
    // The extra units cancel those that the low part's rounder adds in rounded_down(). And twelve
    // units of the high part are that rounder, so taking them away too leaves it behind.
    constexpr int kUnit = quotient_unit_bits(kDouble);
    constexpr auto kExtra =
        0 - static_cast<u32>(rounder_bits(kUnit - kFractionBits) >> (kWordBits + kFractionBits));
    const Real high =
        rounded_fma(half.high, inverse, Real(kept_rounder<kUnit + kWordBits, kExtra>()));
    const Real taken = exact_sum(high, Real(-kept_rounder<kUnit + kWordBits, kExtra + 12>()));
    return {high, rounded_fma(half.low, inverse, rounded_fma(half.high, inverse, -taken))};
  }

  // With b^2, which the other steps leave out.
  [[nodiscard]] BYDIV_HD Quotient last_quotient(Half half) const {
    half.low = rounded_fma(b * Real(0.25), b, half.low);
    return divide<true>(half);
  }

  // The words of x^2, or of 2x^2. FP64 rounds the high word of the low limb's square. Its only tie
  // is 2b^2 = (8n + 1) 2^31, which goes down to the even 4n, as the low word's offset requires.
  template <bool kDouble>
  [[nodiscard]] BYDIV_HD Words square_words(const Half& half) const {
    const u32 carry = low_word(rounded_fma(b, b, Real(rounder_for(kWordBits - kDouble))));
    return {kDouble ? multiply_add(b_word * b_word, 2, kUnderHalf)
                    : multiply_add(b_word, b_word, kUnderHalf),
            multiply_add(half.cross, 0 - (2U << kDouble), carry)};
  }

  // The words of the new x: those of a square, plus q times the whole part of the quotient.
  [[nodiscard]] BYDIV_HD Words plus_multiple(const Words& square, const Quotient& quotient) const {
    const Words m = quotient.rounded_down();
    const Words sum = words_of(wide_product(m.low, q.low) + square.both());
    return {sum.low, multiply_add(m.low, q.high, multiply_add(m.high, q.low, sum.high))};
  }

  // The new x is -q times the quotient's fraction, plus the b^2 that was left out. The estimate
  // below counts units of 2^56, and takes the middle of b^2's range. It is off by less than 128
  // units, so just one multiple of 2^64 makes the words fit it.
  template <bool kDouble>
  BYDIV_HD void become(const Words& x, const Quotient& quotient) {
    constexpr u32 kRounder = 0x2540'0000;  // 1.5 * 2^-53 as a float, whose unit is 2^-76
    constexpr u32 kOffset = 128 + (kDouble ? 64 : 32);
    const float estimate =
        tiny_fma(quotient.fraction(), -rough_q, same_bits<float>(kRounder + kOffset));
    const u32 above = less_top_byte(same_bits<u32>(estimate), x.high);
    assert(above % 256 >= 2 && above % 256 <= 254);

    const double rounder = rounder_for(kWordBits - 1);
    const Words anchored{x.high, (above >> 8) + (high_word(rounder) - (kRounder >> 8))};
    half_a = exact_sum(Real(same_bits<double>(anchored.both())), Real(-rounder));
    a_word = x.high;
    b_word = difference_here<kDouble>(kUnderHalf, x.low);
    b = Real(static_cast<i32>(b_word));
  }
};

}  // namespace bydiv
