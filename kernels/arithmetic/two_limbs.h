// The FP64 ladders for 2^50 <= q < 2^92. docs/arithmetic.md derives the bounds quoted here.
//
// With the unit G = 2^split_bits, q = q1 + q0 and x = a + b, where q1 and a are multiples of G and
// |q0| <= G / 2. A squaring takes the quotient by q in two parts, m1 (a multiple of G) and m0.
//
//              operations   |x|       |b|     exact for
//   narrow     23           0.51 q    G / 2   2^10 G^2 <= q < 2^51 G, G <= 2^25
//   wide       27           0.6 q     G       2^7 G^2  <= q < 2^50 G
#pragma once

#include "kernels/arithmetic/ladder.h"

namespace bydiv {

constexpr bool two_limbs_are_exact(const Band& band) {
  const int g = band.split_bits;
  return band.form == Form::kNarrow
             ? band.low_bits >= 2 * g + 10 && band.high_bits <= g + 51 && g <= 25
             : band.low_bits >= 2 * g + 7 && band.high_bits <= g + 50;
}

struct Limbs {
  double high;  // a multiple of the unit
  double low;   // at most half the unit in size

  // Exact for value < 2^(53 + split_bits).
  BYDIV_HD Limbs(u128 value, int split_bits) {
    const u128 units = (value + (u64{1} << (split_bits - 1))) >> split_bits;
    high = static_cast<double>(static_cast<u64>(units)) * power_of_two(split_bits);
    low = static_cast<double>(static_cast<i64>(value - (units << split_bits)));
  }
};

template <bool kWide>
struct TwoLimbSetup {
  // m1 is taken this many units low. The middle sums then stay above the terms that are added to
  // them, which makes their differences exact.
  static constexpr int kBias = kWide ? 6 : 3;

  Schedule schedule;  // without the last step, which closeness() and is_hit() take
  Limbs first;
  Limbs stride;  // inexact only if the progression has no second term in the band
  double rounder;
  double biased_rounder;
  double tolerance;
  int witness_bits;

  BYDIV_HD TwoLimbSetup(const Progression& progression, const Band& band)
      : schedule(progression.exponent, 2 * floor_log2(progression.first) - 1),  // 2^window <= q^2/2
        first(progression.first, band.split_bits),
        stride(progression.stride, band.split_bits),
        rounder(rounder_for(band.split_bits)),
        biased_rounder(rounder + kBias * power_of_two(band.split_bits)),
        // closeness() leaves out at most 8.8 G^2 / q, and its roundings come to less than G / 2^48.
        tolerance(largest_hit_share(progression) +
                  power_of_two(2 * band.split_bits + 4 - floor_log2(progression.first)) +
                  power_of_two(band.split_bits - 48)),
        witness_bits(progression.witness_bits) {
    assert(progression.exponent >= kFirstFp64Exponent && progression.exponent % 2 == 1);
    assert(floor_log2(progression.first) >= band.low_bits);
    assert(floor_log2(progression.first) < band.high_bits);
    --schedule.steps;
  }
};

template <class Real, bool kWide>
struct TwoLimbLadder {
  using Setup = TwoLimbSetup<kWide>;
  using Index = Real;
  static constexpr int kOperations = kWide ? 27 : 23;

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
      const Real units = exact_sum(rounded_fma(j, Real(setup.stride.low), Real(setup.rounder)),
                                   Real(-setup.rounder));
      q1 = exact_sum(q1, units);
      low = exact_sum(exact_fma(j, Real(setup.stride.low), -units), Real(setup.first.low));
    } else {
      low = exact_fma(j, Real(setup.stride.low), Real(setup.first.low));
    }
    const Real carry = nearest_unit(setup, low);
    q1 = exact_sum(q1, carry);
    q0 = exact_sum(low, -carry);
    inverse = reciprocal(q1);

    // The leading window is a square with no low limb, and needs only the reduction.
    const Real power(power_of_two(setup.schedule.window));
    const Real m1 = high_quotient(setup, power);
    const Sum sum = add_product(exact_fma(-m1, q1, power), -m1, q0);
    const Real m0 = nearest_integer(sum.rounded, inverse);
    const Real rest = exact_fma(-m0, q1, sum.rounded);
    if constexpr (kWide) {
      const Real anchor = exact_sum(exact_sum(rest, Real(setup.rounder)), sum.error);
      const Sum total = add_product(anchor, -m0, q0);
      a = exact_sum(total.rounded, Real(-setup.rounder));
      b = total.error;
    } else {
      normalize(setup, rest, exact_fma(-m0, q0, sum.error));
    }
  }

  template <bool kDouble>
  BYDIV_HD void square(const Setup& setup) {
    const Real a2 = exact_sum(a, a);
    const Real by = kDouble ? exact_sum(b, b) : b;
    Real m1;
    const Real top = reduce_top(setup, kDouble ? a2 : a, m1);
    const Sum first = add_product(top, a2, by);
    const Sum second = add_product(first.rounded, -m1, q0);
    const Real m0 = nearest_integer(second.rounded, inverse);  // < 9.5 G
    const Real rest = exact_fma(-m0, q1, second.rounded);
    if constexpr (kWide) {
      // Beside the rounder, sums are rounded to multiples of G.
      const Real errors = exact_sum(exact_sum(first.error, Real(setup.rounder)), second.error);
      const Sum third = add_product(exact_sum(rest, errors), b, by);
      const Sum fourth = add_product(third.rounded, -m0, q0);
      a = exact_sum(fourth.rounded, Real(-setup.rounder));
      b = exact_sum(third.error, fourth.error);
    } else {
      // The four low terms come to less than 5.1 G^2 < 2^53.
      const Real errors = exact_sum(exact_fma(b, by, first.error), second.error);
      normalize(setup, rest, exact_fma(-m0, q0, errors));
    }
  }

  // The last step, always a doubling one, taken only as far as the fraction of its quotient.
  [[nodiscard]] BYDIV_HD Real closeness(const Setup& setup) const {
    const Real a2 = exact_sum(a, a);
    Real m1;
    const Real top = reduce_top(setup, a2, m1);
    const Real sum = rounded_fma(-m1, q0, rounded_fma(a2, exact_sum(b, b), top));
    return rounded_fma(sum, inverse, -nearest_integer(sum, inverse));
  }

  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    TwoLimbLadder last = *this;
    last.template square<true>(setup);
    return is_small_residue(last.a + last.b, q1 + q0, setup.witness_bits);
  }

 private:
  struct Sum {
    Real rounded;
    Real error;
  };

  // base + x * y, in two parts that lose nothing.
  BYDIV_HD static Sum add_product(const Real& base, const Real& x, const Real& y) {
    const Real rounded = rounded_fma(x, y, base);
    return {rounded, exact_fma(x, y, exact_sum(base, -rounded))};
  }

  BYDIV_HD static Real nearest_unit(const Setup& setup, const Real& value) {
    return exact_sum(value + Real(setup.rounder), Real(-setup.rounder));
  }

  [[nodiscard]] BYDIV_HD Real high_quotient(const Setup& setup, const Real& value) const {
    return exact_sum(rounded_fma(value, inverse, Real(setup.rounder)), Real(-setup.biased_rounder));
  }

  // a * ay - m1 * q1: a multiple of G^2, within 0.77 G q of kBias G q.
  BYDIV_HD Real reduce_top(const Setup& setup, const Real& ay, Real& m1) const {
    const Real high = a * ay;
    m1 = high_quotient(setup, high);
    return exact_sum(exact_fma(-m1, q1, high), exact_fma(a, ay, -high));
  }

  BYDIV_HD void normalize(const Setup& setup, const Real& high, const Real& low) {
    const Real carry = nearest_unit(setup, low);
    a = exact_sum(high, carry);
    b = exact_sum(low, -carry);
  }
};

template <class Real>
using NarrowLadder = TwoLimbLadder<Real, false>;
template <class Real>
using WideLadder = TwoLimbLadder<Real, true>;

}  // namespace bydiv
