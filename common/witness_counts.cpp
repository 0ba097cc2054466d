#include "common/witness_counts.h"

#include <cmath>
#include <numeric>
#include <span>

#include "common/cost.h"
#include "common/lattice.h"
#include "common/math/primality.h"

namespace bydiv {
namespace {

// Up to here each k has its own weight; beyond, the weights are taken at their mean.
constexpr u64 kTabulatedK = 4096;

// With fewer exponents, or with a chosen set, the weight of one k need not be its average over all
// primes. The errors of successive k cancel, to within this many k for each exponent.
constexpr size_t kExponentsThatAverage = 1000;
constexpr double kSlackInK = 8;

// prime_weight_of_k(), for the q whose residue is neither 1 nor -1.
double weight_of_k(u64 k) {
  // The residue is one of the k-th roots of unity.
  return prime_weight_of_k(k) * (1 - (k % 2 == 0 ? 2 : 1) / static_cast<double>(k));
}

double mean_weight_of(Interval<u256> k) {
  return k.size() * std::max(0.0, 1 - 1.5 / static_cast<double>(k.first));
}

// Requires an interval on one side of kTabulatedK.
double weight_of(Interval<u256> k) {
  static const std::vector<double> sums = [] {
    std::vector<double> table{0};
    for (u64 n = 1; n <= kTabulatedK; ++n) table.push_back(table.back() + weight_of_k(n));
    return table;
  }();
  if (k.last <= kTabulatedK)
    return sums[static_cast<u64>(k.last)] - sums[static_cast<u64>(k.first) - 1];
  return mean_weight_of(k);
}

// The mean count for one exponent, and what one k near the start adds to it.
std::pair<double, double> expect_for_exponent(Form form, u64 exponent, Interval<u256> k,
                                              int witness_bits) {
  const auto p = static_cast<double>(form.power(exponent));
  const auto chance_at = [&](double at) {
    const double q = 2 * at * p + 1;
    const double small_residue = std::max(0.0, std::ldexp(1.0, -witness_bits) - 2 / q);
    return small_residue / std::log(q) * (form.odd_k_only() ? 1 : p / (p - 1));
  };
  double mean = 0;
  for (u256 first = k.first;;) {
    u256 last = first + std::min(first / 8, k.last - first);
    if (first <= kTabulatedK) last = std::min<u256>(last, kTabulatedK);
    const u256 middle = first + (last - first) / 2;
    const double weight =
        form.odd_k_only() ? mean_weight_of({first, last}) : weight_of({first, last});
    mean += weight * chance_at(static_cast<double>(middle));
    if (last == k.last) break;
    first = last + 1;
  }
  return {mean, chance_at(static_cast<double>(k.first))};
}

// How many of the k lie so near a power of 2 that their residues follow a pattern. For q = 2^b + d
// and p = mb + r, 2^p is (-d)^m 2^r modulo q, which is not spread evenly until it has passed q many
// times. Every prime there can be a witness, or none.
double patterned_k(Form form, u64 exponent, Interval<u256> k) {
  constexpr u64 kFirstPowerWithout = 8192;  // from here on, d is less than one step
  if (form.power(exponent) >= kFirstPowerWithout) return 0;
  const auto p = static_cast<int>(form.power(exponent).word(0));
  const Interval<u256> q{form.divisor(k.first, exponent), form.divisor(k.last, exponent)};
  double count = 0;
  for (int b = bit_length(q.first) - 1; b <= bit_length(q.last); ++b) {
    const int m = std::max(p / b, 1);
    const u256 reach = u256::ones(std::min((b + 8) / m + 1, b - 1));
    const u256 below = u256::ones(b);
    const auto near = intersect(q, {below - reach, below + std::min(reach, kMaxU256 - below)});
    if (near) count += near->size() / (2 * p);
  }
  return count;
}

bool is_counted(Form form, u64 exponent) { return form.power(exponent) >= kFirstCountedPower; }

// The first few exponents, as many as are so alike that their mean can stand for them all.
std::span<const u64> stratum_of(std::span<const u64> exponents, const Block& block) {
  const u64 p = exponents.front();
  const auto k = k_interval(block.range, p, block.form);
  const bool many_k = k && k->size() >= kTabulatedK;
  const auto alike = [&](u64 other) {
    return other - p <= p / 256 && (many_k || k_interval(block.range, other, block.form) == k);
  };
  // Without k, the next exponent may have some although a later one has none again.
  if (!k || block.form.power(p) != p) return exponents.first(1);
  return {exponents.begin(), std::ranges::partition_point(exponents, alike)};
}

// Whether 2^p mod q rises and falls many times across the block. If it does not, the witnesses come
// in one run of consecutive primes, of any length.
bool residues_wrap_often(const Block& block) {
  const u64 p = block.exponents.span.first;
  if (!block.form.has_k()) return true;
  if (is_counted(block.form, p)) {
    constexpr double kMostPatternedK = 1e5;  // all their primes fit in a report
    const auto k = k_interval(block.range, p, block.form);
    return !k || patterned_k(block.form, p, *k) <= kMostPatternedK;
  }
  const Interval<u256> q = divisor_hull(with_exponents(block, Exponents::one(p)));
  const double wraps = std::ldexp(q.size(), static_cast<int>(block.form.power(p).word(0))) /
                       (static_cast<double>(q.first) + 1) / (static_cast<double>(q.last) + 1);
  return wraps >= 16;
}

// The witnesses to expect in the block's classes, given those of its whole range. The classes of a
// strand hold equal shares, except that one may be empty and two are half full.
Expectation share_in_classes(const Expectation& whole, const Block& block) {
  const double share = tested_share(block);
  double slack = whole.slack * share;
  for (const Strand strand : {Strand::kGauss, Strand::kEisenstein}) {
    if (!positions_in(block, strand)) continue;
    const u256 first = strand_positions(strand, block.exponents.span.first).first;
    slack += whole.mean * tested_share(piece(block, Cut::kClasses, {first, first + 1}));
  }
  return {whole.mean * share, slack};
}

}  // namespace

double prime_weight_of_k(u64 k) {
  constexpr double kTwinPrimeConstant = 0.6601618158468696;
  const double right_class = k % 4 == 0 ? 1 : k % 2 == 1 ? 0.5 : 0;
  double prime = 2 * kTwinPrimeConstant;
  u64 rest = k >> std::countr_zero(k);
  for (u64 divisor = 3; rest > 1; divisor += 2) {
    if (divisor * divisor > rest) divisor = rest;
    if (rest % divisor != 0) continue;
    prime *= static_cast<double>(divisor - 1) / static_cast<double>(divisor - 2);
    while (rest % divisor == 0) rest /= divisor;
  }
  return right_class * prime;
}

i64 counted_witnesses(const Block& block, const Findings& findings) {
  if (!block.form.has_k()) return 0;
  const std::vector<bool> is_factor = which_are_factors(findings);
  i64 count = 0;
  for (size_t i = 0; i < is_factor.size(); ++i) {
    if (!is_factor[i] && is_counted(block.form, findings.witnesses[i].exponent)) ++count;
  }
  return count;
}

bool has_counted_witnesses(const Block& block) {
  constexpr double kMostPatternedShare = 0.05;
  const u64 exponent = block.exponents.span.first;
  if (!block.form.has_k() || !is_counted(block.form, exponent)) return false;
  const auto k = k_interval(block.range, exponent, block.form);
  return !k || patterned_k(block.form, exponent, *k) <= kSlackInK + kMostPatternedShare * k->size();
}

Expectation expect_witnesses(const Block& block, int witness_bits) {
  if (!block.form.has_k() || witness_bits >= kNoWitnesses) return {};
  const std::vector<u64> all = list_exponents(block);
  std::span<const u64> exponents(
      std::ranges::partition_point(all,
                                   [&](u64 exponent) { return !is_counted(block.form, exponent); }),
      all.end());
  // A root of unity of low order is at least about the square root of q, so it is spread evenly
  // only on a scale above that.
  const bool weights_hold = block.exponents.selection == Exponents::Selection::kAll &&
                            exponents.size() >= kExponentsThatAverage &&
                            (2 * witness_bits + 8 < bit_length(exponents.front()));

  Expectation total;
  while (!exponents.empty()) {
    const std::span<const u64> stratum = stratum_of(exponents, block);
    exponents = exponents.subspan(stratum.size());
    const auto p =
        static_cast<u64>(std::accumulate(stratum.begin(), stratum.end(), u128{0}) / stratum.size());
    const auto k = k_interval(block.range, p, block.form);
    if (!k) continue;
    const auto [mean, one_k] = expect_for_exponent(block.form, p, *k, witness_bits);
    const auto count = static_cast<double>(stratum.size());
    total.mean += count * mean;
    if (!weights_hold || k->last > kTabulatedK) total.slack += count * kSlackInK * one_k;
    total.slack += count * patterned_k(block.form, p, *k) * one_k;
  }
  return block.classes ? share_in_classes(total, block) : total;
}

int choose_witness_bits(const Block& block, double fewest) {
  constexpr int kLowestLevel = 3;
  if (!residues_wrap_often(block)) return kNoWitnesses;
  const double candidates = expected_hits({block, Method::kLadder, 0}) -
                            expected_hits({block, Method::kLadder, kNoWitnesses});
  return std::max(kLowestLevel, std::ilogb(std::max(candidates / fewest, 1.0)));
}

bool implausibly_few(i64 seen, double expected, double chance) {
  const auto count = static_cast<double>(seen);
  if (count >= expected) return false;
  // Chernoff's bound: P(at most n) <= exp(-(m - n + n ln(n / m))).
  const double surprise = expected - count + (seen > 0 ? count * std::log(count / expected) : 0);
  return surprise > -std::log(chance);
}

double evidence_of_loss(i64 seen, double expected) {
  if (expected <= 0) return 0;
  return static_cast<double>(seen) * std::log1p(-kWatchedLoss) + kWatchedLoss * expected;
}

}  // namespace bydiv
