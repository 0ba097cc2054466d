// The FP64 ladder for q < 2^50: six operations a squaring. docs/arithmetic.md derives its bounds.
#pragma once

#include "kernels/arithmetic/ladder.h"

namespace bydiv {

struct OneLimbSetup {
  static constexpr int kMaxBits = 50;

  Schedule schedule;
  double first;
  double stride;  // inexact only if the progression has no second term below 2^50
  double tolerance;
  int witness_bits;
  bool negated;

  BYDIV_HD OneLimbSetup(const Progression& progression, const Band& /*band*/)
      : schedule(progression.exponent, floor_log2(progression.first) + 49),  // 2^window <= 2^49 q
        first(static_cast<double>(static_cast<u64>(progression.first))),
        stride(static_cast<double>(static_cast<u64>(progression.stride))),
        tolerance(largest_hit_share(progression) * (1 + 0x1p-40)),
        witness_bits(progression.witness_bits),
        negated(progression.negated) {
    assert(progression.top_bit == 0);
    assert(floor_log2(progression.first) < kMaxBits);
  }
};

// Holds a whole number x with |x| <= 0.7 q.
template <class Real>
struct OneLimbLadder {
  using Setup = OneLimbSetup;
  using Index = Real;
  static constexpr int kOperations = 6;
  static constexpr bool kPairsSteps = true;
  static constexpr int kPerLane = 2;

  Real q;
  Real inverse;
  Real x;

  OneLimbLadder() = default;
  BYDIV_HD OneLimbLadder(const Setup& setup, const Real& j)
      : OneLimbLadder(of_divisor(setup, exact_fma(j, Real(setup.stride), Real(setup.first)))) {}

  BYDIV_HD static OneLimbLadder of_divisor(const Setup& setup, const Real& divisor) {
    OneLimbLadder ladder;
    ladder.q = divisor;
    ladder.inverse = reciprocal(divisor);
    Real power(power_of_two(setup.schedule.window));
    ladder.x = exact_fma(-nearest(power, ladder.inverse), divisor, power);
    return ladder;
  }

  template <bool kDouble>
  BYDIV_HD void square(const Setup& /*setup*/) {
    Real y = kDouble ? exact_sum(x, x) : x;
    Real high = x * y;  // < 2^100
    Real low = exact_fma(x, y, -high);
    x = exact_sum(exact_fma(-nearest(high, inverse), q, high), low);
  }

  [[nodiscard]] BYDIV_HD Real closeness(const Setup& /*setup*/) const {
    return rounded_fma(x, inverse, -nearest(x, inverse));
  }

  [[nodiscard]] BYDIV_HD bool is_hit(const Setup& setup) const {
    return is_small_residue(x, q, setup.witness_bits, setup.negated);
  }
};

}  // namespace bydiv
