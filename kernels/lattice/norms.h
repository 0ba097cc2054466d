// Starts a ladder at the divisor q = x^2 + D y^2 of a point. docs/lattice.md shows each step exact.
#pragma once

#include "kernels/arithmetic/bands.h"
#include "kernels/lattice/plane.h"

namespace bydiv::lattice {

// Doubles hold the coordinates of every point near a ring exactly, for exponents below this.
inline constexpr u64 kFp64ExponentLimit = u64{1} << 40;

// The type in which a ladder takes x and y.
template <class Ladder>
struct CoordinateFor {
  using Type = double;
};
template <int kLimbs>
struct CoordinateFor<MontgomeryLadder<kLimbs>> {
  using Type = i64;
};

// The distances between the points of a class.
template <class Coordinate>
struct Steps {
  Coordinate half_column;
  Coordinate row;
  u32 stagger;
  u32 d;
  double real_d;

  BYDIV_HD explicit Steps(const Ring& ring)
      : half_column(static_cast<Coordinate>(ring.half_column())),
        row(static_cast<Coordinate>(ring.row_step())),
        stagger(ring.shape.stagger),
        d(ring.shape.d),
        real_d(ring.shape.d) {}

  // How far to the right of an even row's point that one lies which is `rows` up and `columns` on.
  [[nodiscard]] BYDIV_HD u32 half_columns(u32 columns, u32 rows) const {
    return 2 * columns + (rows & stagger);
  }
};

template <class Real>
BYDIV_HD PointOf<Real> moved(const Steps<double>& steps, const PointOf<double>& from,
                             const Real& half_columns, const Real& rows) {
  return {exact_fma(half_columns, Real(steps.half_column), Real(from.x)),
          exact_fma(rows, Real(steps.row), Real(from.y))};
}

// The point that lies `rows` up from an even row's point, and `halves` half columns to the right.
template <class Coordinate>
BYDIV_HD PointOf<Coordinate> point_at(const Steps<Coordinate>& steps,
                                      const PointOf<Coordinate>& from, u32 halves, u32 rows) {
  if constexpr (std::is_same_v<Coordinate, double>) {
    return moved<double>(steps, from, halves, rows);
  } else {
    return {
        static_cast<i64>(static_cast<u64>(from.x) + static_cast<u64>(steps.half_column) * halves),
        static_cast<i64>(static_cast<u64>(from.y) + static_cast<u64>(steps.row) * rows)};
  }
}

// x^2 + D y^2 exactly, in two doubles. Each sum that includes the rounder is a multiple of the
// unit, and the next operation recovers what its rounding lost. The low limb is up to a whole unit.
template <class Real>
BYDIV_HD SplitDivisor<Real> loose_split_norm(const PointOf<Real>& point, double d, int split_bits) {
  Real rounder(rounder_for(split_bits));
  Real scaled_y = point.y * Real(d);
  Real first = rounded_fma(point.x, point.x, rounder);
  Real both = rounded_fma(scaled_y, point.y, first);
  Real lost = exact_sum(exact_fma(point.x, point.x, exact_sum(rounder, -first)),
                        exact_fma(scaled_y, point.y, exact_sum(first, -both)));
  return {both, lost};
}

// The same, with a low limb of at most half a unit.
template <class Real>
BYDIV_HD SplitDivisor<Real> split_norm(const PointOf<Real>& point, double d, int split_bits) {
  SplitDivisor<Real> loose = loose_split_norm(point, d, split_bits);
  Real anchored = loose.anchored + loose.low;
  return {anchored, exact_sum(loose.low, exact_sum(loose.anchored, -anchored))};
}

// For the FP64 ladders.
template <class Ladder, class Real>
BYDIV_HD Ladder ladder_at(const typename Ladder::Setup& setup, const Steps<double>& steps,
                          const PointOf<Real>& point) {
  if constexpr (std::is_same_v<typename Ladder::Setup, OneLimbSetup>) {
    return Ladder::of_divisor(setup,
                              exact_fma(point.y * Real(steps.real_d), point.y, point.x * point.x));
  } else if constexpr (std::is_same_v<typename Ladder::Setup, BarrettSetup>) {
    return Ladder(setup, loose_split_norm(point, steps.real_d, kWordBits));
  } else if constexpr (requires { Ladder::kSplitBits; }) {
    return Ladder(setup, split_norm(point, steps.real_d, Ladder::kSplitBits));
  } else {
    return Ladder(setup, split_norm(point, steps.real_d, setup.split_bits));
  }
}

// For the integer ladders.
template <class Ladder>
BYDIV_HD Ladder ladder_at(const typename Ladder::Setup& setup, const Steps<i64>& steps,
                          const Point& point) {
  constexpr int kLimbs = sizeof(Ladder::q) / sizeof(u32);
  u32 q[kLimbs];
  if constexpr (kLimbs == 3) {
    // x and D y are below 2^47 in size, so each has a low limb and a small, signed high one.
    const auto low = [](i64 n) { return static_cast<i32>(static_cast<u32>(n) & kLimbMask); };
    const auto high = [](i64 n) { return static_cast<i32>(n >> kLimbBits); };
    const auto product = [](i32 a, i32 b) { return static_cast<u64>(signed_wide_product(a, b)); };
    const auto scaled_y = static_cast<i64>(static_cast<u64>(point.y) * steps.d);
    const u64 first = product(low(point.x), low(point.x)) + product(low(point.y), low(scaled_y));
    const u64 second = (first >> kLimbBits) + product(high(point.x), 2 * low(point.x)) +
                       product(high(point.y), low(scaled_y)) +
                       product(low(point.y), high(scaled_y));
    q[0] = static_cast<u32>(first) & kLimbMask;
    q[1] = static_cast<u32>(second) & kLimbMask;
    q[2] = static_cast<u32>(second >> kLimbBits) +
           static_cast<u32>(high(point.x)) * static_cast<u32>(high(point.x)) +
           static_cast<u32>(high(point.y)) * static_cast<u32>(high(scaled_y));
  } else {
    const u128 norm = norm_of(point, steps.d);
    BYDIV_UNROLL
    for (int i = 0; i < kLimbs; ++i) q[i] = word_at(norm, kLimbBits * i) & kLimbMask;
  }
  return Ladder(setup, q);
}

}  // namespace bydiv::lattice
