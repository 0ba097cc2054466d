// The shapes and classes of the lattice search, written out plainly from their definitions.
#pragma once

#include <array>
#include <set>

#include "common/lattice.h"
#include "tests/kernels/reference.h"

namespace bydiv {

struct ShapedStrand {
  Form form;
  Strand strand;

  [[nodiscard]] int d() const { return strand == Strand::kGauss ? 1 : 27; }

  // Depends on x and y modulo 48 at most.
  [[nodiscard]] bool allows(i128 x, i128 y) const {
    const bool wagstaff = form == Form::kWagstaff;
    if (strand == Strand::kEisenstein) return (x - (wagstaff ? 4 : 10)) % 12 == 0 && y % 2 != 0;
    return (x - 1) % 4 == 0 && (y - (wagstaff ? 0 : 2 * (x - 1))) % 16 == 0;
  }

  [[nodiscard]] u128 norm(i128 x, i128 y) const { return x * x + y * y * d(); }

  [[nodiscard]] Task one_class(u64 p, u64 slope, Interval<u128> q, int witness_bits) const {
    const u256 position = strand_positions(strand, p).first + slope;
    const Range range{Range::Axis::kDivisor, {q.first, q.last}};
    return {
        {Exponents::one(p), range, form, {{position, position}}}, Method::kLattice, witness_bits};
  }
};

inline constexpr std::array kShapedStrands{ShapedStrand{Form::kMersenne, Strand::kGauss},
                                           ShapedStrand{Form::kMersenne, Strand::kEisenstein},
                                           ShapedStrand{Form::kWagstaff, Strand::kGauss},
                                           ShapedStrand{Form::kWagstaff, Strand::kEisenstein}};

using PlainPoint = std::pair<i128, i128>;

inline i128 plain_root(u128 n) { return mpz_class(sqrt(to_big(n))).get_ui(); }

// The point modulo p of a class, if it has one.
inline std::optional<PlainPoint> plain_conic_point(const ShapedStrand& kind, u64 p, u64 slope) {
  if (slope == p / 2 + 1) return PlainPoint{p - 1, 0};
  const mpz_class t = slope;
  const mpz_class modulus = p;
  mpz_class inverse = 1 + kind.d() * t * t;
  if (mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), modulus.get_mpz_t()) == 0) return {};
  const auto residue = [&](const mpz_class& n) { return mpz_fdiv_ui(n.get_mpz_t(), p); };
  return PlainPoint{residue((1 - kind.d() * t * t) * inverse), residue(2 * t * inverse)};
}

// Every point of a class in a box whose norm is in `q`, by a loop over all that are right modulo p.
inline std::set<PlainPoint> plain_points(const ShapedStrand& kind, u64 p, u64 slope,
                                         Interval<u128> q,
                                         Interval<i128> xs = {-(i128{1} << 64), i128{1} << 64},
                                         Interval<i128> ys = {-(i128{1} << 64), i128{1} << 64}) {
  std::set<PlainPoint> points;
  const auto residues = plain_conic_point(kind, p, slope);
  const i128 reach = plain_root(q.last);
  const i128 height = plain_root(q.last / kind.d());
  const auto first_from = [&](i128 from, i128 residue) {
    return from + ((residue - from) % p + p) % p;
  };
  if (!residues) return points;
  for (i128 y = first_from(std::max(ys.first, -height), residues->second);
       y <= std::min(ys.last, height); y += p) {
    if (y % (kind.d() == 1 ? 8 : 1) != 0) continue;
    for (i128 x = first_from(std::max(xs.first, -reach), residues->first);
         x <= std::min(xs.last, reach); x += p) {
      if (q.contains(kind.norm(x, y)) && kind.allows(x, y)) points.insert({x, y});
    }
  }
  return points;
}

}  // namespace bydiv
