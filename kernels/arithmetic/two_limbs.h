// The ladders that need nothing but FP64, for 2^50 <= q < 2^92. Vectors run them at all those
// widths, and a GPU from 2^81. docs/arithmetic.md derives the bounds quoted here.
//
// With the unit G = 2^split_bits, q = q1 + q0 and x = a + b, where q1 and a are multiples of G and
// |q0| <= G / 2. A squaring takes the quotient by q in two parts, m1 (a multiple of G) and m0. To
// double as well, it rounds m0 to halves, and doubles the result in its last operations.
//
//              operations   |x|       |b|     exact for
//   narrow     23           0.51 q    G / 2   2^10 G^2 <= q < 2^51 G, G <= 2^25
//   wide       27           0.6 q     G       2^7 G^2  <= q < 2^50 G
#pragma once

#include "kernels/arithmetic/ladder.h"

namespace bydiv {

constexpr bool two_limbs_are_exact(const Band& band) {
  const int g = band.split_bits;
  return band.kind == LadderKind::kNarrow
             ? band.low_bits >= 2 * g + 10 && band.high_bits <= g + 51 && g <= 25
             : band.low_bits >= 2 * g + 7 && band.high_bits <= g + 50;
}

struct Limbs {
  double high;  // a multiple of the unit
  double low;   // at most half the unit in size

  // Exact for value < 2^(53 + split_bits).
  BYDIV_HD Limbs(u128 value, int split_bits) {
    const u128 units = units_of(value, split_bits);
    high = static_cast<double>(static_cast<u64>(units)) * power_of_two(split_bits);
    low = static_cast<double>(static_cast<i64>(value - (units << split_bits)));
  }

  BYDIV_HD static u128 units_of(u128 value, int split_bits) {
    return (value + (u64{1} << (split_bits - 1))) >> split_bits;
  }
};

// A divisor q1 + q0 that is no term of the setup's progression, but at least its first.
template <class Real>
struct SplitDivisor {
  Real anchored;  // q1, beside the rounder of the unit
  Real low;       // q0
};

// What every ladder with two limbs requires of its candidates. Its last step always doubles, so the
// exponent must be odd.
BYDIV_HD void assert_takes([[maybe_unused]] const Band& band,
                           [[maybe_unused]] const Progression& progression) {
  assert(progression.top_bit == 0);
  assert(progression.exponent >= kFirstFp64Exponent && progression.exponent % 2 == 1);
  assert(floor_log2(progression.first) >= band.low_bits);
  assert(floor_log2(progression.first) < band.high_bits);
}

template <bool kWide>
struct TwoLimbSetup {
  // m1 is taken this many units low. The middle sums then stay above the terms that are added to
  // them, which makes their differences exact.
  static constexpr int kBias = kWide ? 4 : 2;

  Schedule schedule;  // without the last step, which closeness() and is_hit() take
  Limbs first;
  Limbs stride;  // inexact only if the progression has no second term in the band
  int split_bits;
  double tolerance;
  int witness_bits;
  bool negated;

  BYDIV_HD TwoLimbSetup(const Progression& progression, const Band& band)
      : schedule(progression.exponent / 2,
                 2 * floor_log2(progression.first) - 1),  // 2^window <= q^2 / 2
        first(progression.first, band.split_bits),
        stride(progression.stride, band.split_bits),
        split_bits(band.split_bits),
        // closeness() leaves out at most 8 G^2 / q, and its roundings come to less than G / 2^47.
        tolerance(largest_hit_share(progression) +
                  power_of_two(2 * band.split_bits + 4 - floor_log2(progression.first)) +
                  power_of_two(band.split_bits - 47)),
        witness_bits(progression.witness_bits),
        negated(progression.negated) {
    assert_takes(band, progression);
  }
};

template <class Real, bool kWide>
struct TwoLimbLadder {
  using Setup = TwoLimbSetup<kWide>;
  using Index = Real;
  static constexpr int kOperations = kWide ? 27 : 23;
  static constexpr bool kPairsSteps = false;
  static constexpr int kPerLane = 2;

  Real q1;
  Real q0;
  Real inverse;  // of q1
  Real a;
  Real b;

  TwoLimbLadder() = default;
  BYDIV_HD TwoLimbLadder(const Setup& setup, const Real& j) {
    q1 = exact_fma(j, Real(setup.stride.high), Real(setup.first.high));
    Real low;
    if constexpr (kWide) {  // j * stride.low can pass 2^53
      Real units = nearest(j, Real(setup.stride.low), setup.split_bits);
      q1 = exact_sum(q1, units);
      low = exact_sum(exact_fma(j, Real(setup.stride.low), -units), Real(setup.first.low));
    } else {
      low = exact_fma(j, Real(setup.stride.low), Real(setup.first.low));
    }
    split<false>(setup, q1, low, q1, q0);
    start(setup);
  }

  BYDIV_HD TwoLimbLadder(const Setup& setup, const SplitDivisor<Real>& q)
      : q1(exact_sum(q.anchored, Real(-rounder_for(setup.split_bits)))), q0(q.low) {
    start(setup);
  }

  // The part of a squaring that is the same whether or not it doubles. x^2 - m1 * q is the sum of
  // the two and, in the wide form, of b^2.
  struct Half {
    Real high;
    Real low;
  };

  [[nodiscard]] BYDIV_HD Half begin_square(const Setup& setup) const {
    Real m1;
    Sum first = add_product(reduce_top(setup, m1), exact_sum(a, a), b);
    Sum second = add_product(first.rounded, -m1, q0);
    return {second.rounded,
            exact_sum(kWide ? first.error : exact_fma(b, b, first.error), second.error)};
  }

  template <bool kDouble>
  BYDIV_HD void finish_square(const Setup& setup, const Half& half) {
    constexpr int kHalves = kDouble ? -1 : 0;
    Real m0 = nearest(half.high, inverse, kHalves);  // < 3.3 G, or wide 6 G
    Real rest = exact_fma(-m0, q1, half.high);
    if constexpr (kWide) {
      // While the rounder is part of a sum, that sum is rounded to a multiple of G, or of G / 2.
      Real anchor = exact_sum(half.low, Real(rounder_for(setup.split_bits + kHalves)));
      Sum third = add_product(exact_sum(rest, anchor), b, b);
      Sum fourth = add_product(third.rounded, -m0, q0);
      a = scaled_sum<kDouble>(fourth.rounded, Real(-rounder_for(setup.split_bits)));
      b = exact_sum(third.error, fourth.error);
      if constexpr (kDouble) b = exact_sum(b, b);
    } else {
      // The low terms come to less than 2.9 G^2: under 2^53 halves.
      split<kDouble>(setup, rest, exact_fma(-m0, q0, half.low), a, b);
    }
  }

  template <bool kDouble>
  BYDIV_HD void square(const Setup& setup) {
    finish_square<kDouble>(setup, begin_square(setup));
  }

  // The cheap first test for a hit. It begins the last step, which always doubles as the exponent
  // is odd, but computes only the fractional part of the quotient by q. That is near 0 for a hit.
  [[nodiscard]] BYDIV_HD Real closeness(const Setup& setup) const {
    Real m1;
    Real top = reduce_top(setup, m1);
    Real sum = rounded_fma(-m1, q0, rounded_fma(exact_sum(a, a), b, top));
    return doubled_fraction(sum, inverse);
  }

  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    TwoLimbLadder last = *this;
    last.template square<true>(setup);
    return is_small_residue(last.a + last.b, q1 + q0, setup.witness_bits, setup.negated);
  }

 private:
  struct Sum {
    Real rounded;
    Real error;
  };

  BYDIV_HD void start(const Setup& setup) {
    inverse = reciprocal(q1);

    // The leading window is a square with no low limb, and needs only the reduction.
    Real power(power_of_two(setup.schedule.window));
    Real m1 = high_quotient(setup, power);
    Sum sum = add_product(exact_fma(-m1, q1, power), -m1, q0);
    Real m0 = nearest(sum.rounded, inverse);
    Real rest = exact_fma(-m0, q1, sum.rounded);
    if constexpr (kWide) {
      Real rounder(rounder_for(setup.split_bits));
      Sum total = add_product(exact_sum(exact_sum(rest, rounder), sum.error), -m0, q0);
      a = exact_sum(total.rounded, -rounder);
      b = total.error;
    } else {
      split<false>(setup, rest, exact_fma(-m0, q0, sum.error), a, b);
    }
  }

  // base + x * y as a rounded value and its rounding error, whose sum is exact.
  BYDIV_HD static Sum add_product(const Real& base, const Real& x, const Real& y) {
    Real rounded = rounded_fma(x, y, base);
    return {rounded, exact_fma(x, y, exact_sum(base, -rounded))};
  }

  // x + y, or 2x + y if kDouble is set.
  template <bool kDouble>
  BYDIV_HD static Real scaled_sum(const Real& x, const Real& y) {
    return kDouble ? exact_fma(x, Real(2.0), y) : exact_sum(x, y);
  }

  // Writes high + low, or twice that, as a multiple of G and a rest of at most G / 2.
  template <bool kDouble>
  BYDIV_HD static void split(const Setup& setup, Real high, Real low, Real& units, Real& rest) {
    Real rounder(rounder_for(setup.split_bits));
    Real carry =
        exact_sum(kDouble ? rounded_fma(low, Real(2.0), rounder) : low + rounder, -rounder);
    units = scaled_sum<kDouble>(high, carry);
    rest = scaled_sum<kDouble>(low, -carry);
  }

  [[nodiscard]] BYDIV_HD Real high_quotient(const Setup& setup, const Real& value) const {
    return exact_sum(rounded_fma(value, inverse, Real(rounder_for(setup.split_bits))),
                     Real(-rounder_for(setup.split_bits, Setup::kBias)));
  }

  // a^2 - m1 * q1: a multiple of G^2, within 0.64 G q of kBias G q.
  BYDIV_HD Real reduce_top(const Setup& setup, Real& m1) const {
    Real high = a * a;
    m1 = high_quotient(setup, high);
    return exact_sum(exact_fma(-m1, q1, high), exact_fma(a, a, -high));
  }
};

template <class Real>
using NarrowLadder = TwoLimbLadder<Real, false>;
template <class Real>
using WideLadder = TwoLimbLadder<Real, true>;

}  // namespace bydiv
