#include "common/lattice.h"

#include <utility>

#include "common/math/big.h"
#include "common/math/modular.h"
#include "common/math/primality.h"

namespace bydiv {
namespace {

u64 exponent_of(const Block& block) { return block.exponents.span.first; }

// The slopes 0 to (p - 1) / 2, and the point (-1, 0).
u64 classes_in_strand(u64 p) { return p / 2 + 2; }

bool has_conics(u64 p) { return p > 3; }

// A square root of -D modulo the strand's prime q, from a root of unity of order 4 or 3.
mpz_class root_of_minus_d(const mpz_class& q, Strand strand) {
  const bool gauss = strand == Strand::kGauss;
  const mpz_class power = (q - 1) / (gauss ? 4 : 3);
  for (mpz_class base = 2;; ++base) {
    mpz_class unit;
    mpz_powm(unit.get_mpz_t(), base.get_mpz_t(), power.get_mpz_t(), q.get_mpz_t());
    if (unit != 1 && unit != q - 1) return gauss ? unit : mpz_class(3 * (2 * unit + 1) % q);
  }
}

// The x and y >= 0 with x^2 + D y^2 = q, by Cornacchia's algorithm. Requires a prime q that passes
// the power test, which is what makes them exist.
std::pair<mpz_class, mpz_class> shape_of(const mpz_class& q, Strand strand) {
  const bool gauss = strand == Strand::kGauss;
  mpz_class before = q;
  mpz_class x = root_of_minus_d(q, strand);
  while (x * x > q) before = std::exchange(x, mpz_class(before % x));
  mpz_class y = sqrt(mpz_class((q - x * x) / (gauss ? 1 : 27)));
  if (gauss && x % 2 == 0) std::swap(x, y);
  if (x % (gauss ? 4 : 3) != 1) x = -x;
  return {x, y};
}

u64 slope_of(const Hit& hit, Strand strand) {
  const u64 p = hit.exponent;
  const auto [x, y] = shape_of(to_big(hit.divisor), strand);
  const u64 run = mpz_fdiv_ui(mpz_class(x + 1).get_mpz_t(), p);
  if (run == 0) return classes_in_strand(p) - 1;
  const u64 slope = MulMod64(mpz_fdiv_ui(y.get_mpz_t(), p), pow_mod(run, p - 2, p), p);
  return std::min(slope, p - slope);
}

// The sum over the strands of each one's weight times the block's share of it.
double weighted_share(const Block& block, const std::array<double, 3>& weights) {
  if (!has_conics(exponent_of(block))) return share_of_strand(block, Strand::kLinear);
  double sum = 0;
  for (const Strand strand : kStrands) {
    sum += weights.at(static_cast<size_t>(strand)) * share_of_strand(block, strand);
  }
  return sum;
}

}  // namespace

Interval<u256> strand_positions(Strand strand, u64 p) {
  const u128 first = u128{classes_in_strand(p)} * static_cast<int>(strand);
  return {first, first + (strand == Strand::kLinear ? kLinearPositions : classes_in_strand(p)) - 1};
}

Interval<u256> pass_positions(u64 p) { return {0, strand_positions(Strand::kLinear, p).last}; }

Strand strand_at(const u256& position, u64 p) {
  return static_cast<Strand>(static_cast<int>(std::min<u256>(position / classes_in_strand(p), 2)));
}

Block whole_pass(Block block) {
  block.classes = pass_positions(exponent_of(block));
  return block;
}

std::optional<Interval<u64>> positions_in(const Block& block, Strand strand) {
  const Interval<u256> all = strand_positions(strand, exponent_of(block));
  const auto held = intersect(all, block.classes.value());
  if (!held) return std::nullopt;
  return Interval<u64>{static_cast<u64>(held->first - all.first),
                       static_cast<u64>(held->last - all.first)};
}

bool holds_any_of(const Block& block, Strand strand) {
  return (strand == Strand::kLinear || has_conics(exponent_of(block))) &&
         positions_in(block, strand);
}

std::optional<Interval<u256>> linear_strand_k(const Block& block) {
  const auto parts = positions_in(block, Strand::kLinear);
  const auto k = k_interval(block.range, exponent_of(block), block.form);
  if (!parts || !k) return std::nullopt;
  // Part i holds the k whose offset j has floor(j * kLinearPositions / count) = i.
  const u256 count = k->last - k->first + 1;
  const auto start = [&](u64 part) {
    return k->first + (count * part + kLinearPositions - 1) / kLinearPositions;
  };
  const Interval<u256> held{start(parts->first), start(parts->last + 1) - 1};
  return held.first <= held.last ? std::optional(held) : std::nullopt;
}

double share_of_strand(const Block& block, Strand strand) {
  const auto held = positions_in(block, strand);
  return held ? held->size() / strand_positions(strand, exponent_of(block)).size() : 0;
}

double tested_share(const Block& block) {
  return weighted_share(block, {1.0 / 8, 1.0 / 12, 1.0 / 4});
}

double factor_share(const Block& block) { return weighted_share(block, {0.5, 0.25, 0.25}); }

Strand strand_of(const Hit& hit) {
  if (!has_conics(hit.exponent)) return Strand::kLinear;
  if (hit.divisor % 8 == 1) return Strand::kGauss;
  return hit.divisor % 3 == 1 ? Strand::kEisenstein : Strand::kLinear;
}

bool passes_power_test(const Hit& hit, Form form) {
  const Strand strand = strand_of(hit);
  if (strand == Strand::kLinear) return true;
  const u256& q = hit.divisor;
  const u256 power = (q - 1) / (strand == Strand::kGauss ? 8 : 3);
  const bool negated = form.tests_minus_one() && power % 2 == 1;
  return pow2_mod(power, q) == (negated ? q - 1 : 1);
}

std::pair<i128, i128> point_of(const Hit& hit) {
  const auto [x, y] = shape_of(to_big(hit.divisor), strand_of(hit));
  return {sgn(x) * static_cast<i128>(from_big(abs(x))), static_cast<i128>(from_big(y))};
}

std::optional<u256> position_in_pass(const Block& block, const Hit& hit) {
  const u64 p = hit.exponent;
  const auto all_k = k_interval(block.range, p, block.form);
  const auto k = block.form.k_of(hit.divisor, p);
  if (!all_k || !k || !all_k->contains(*k) || !block.form.allows_mod_8(hit.divisor)) {
    return std::nullopt;
  }
  const Strand strand = strand_of(hit);
  const u256 first = strand_positions(strand, p).first;
  if (strand == Strand::kLinear) {
    return first + (*k - all_k->first) * kLinearPositions / (all_k->last - all_k->first + 1);
  }
  if (!passes_power_test(hit, block.form) || !is_prime(hit.divisor)) return std::nullopt;
  return first + slope_of(hit, strand);
}

bool in_classes(const Block& block, const Hit& hit) {
  if (!block.classes) return true;
  const auto position = position_in_pass(block, hit);
  return position && block.classes->contains(*position);
}

}  // namespace bydiv
