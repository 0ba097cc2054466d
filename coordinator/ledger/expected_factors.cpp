#include "coordinator/ledger/expected_factors.h"

#include <algorithm>
#include <cmath>

#include "common/cost.h"
#include "common/witness_counts.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

// An exponent whose k end below this has them added up one by one.
constexpr u64 kFewK = 512;

double exponents_among(const Exponents& exponents, Interval<u64> span) {
  const auto listed = static_cast<double>(within(exponents.listed, span).size());
  if (is_list(exponents)) return listed;
  if (exponents.span.first == exponents.span.last) return 1;
  return std::max(0.0, span.size() / std::log(static_cast<double>(span.last)) - listed);
}

// For each k, the exponents that put 2kp + 1 into the range are an interval. Such a q that is prime
// and of the right class mod 8 divides the number once in k times.
double expected_at_few_k(const Block& block) {
  const auto [low, high] = block.range.span;
  const Interval<u256> all = extent(block, Cut::kExponents);
  double sum = 0;
  for (u64 k = 1; k <= kFewK; ++k) {
    const u256 first = low <= 1 ? u256{0} : (low - 2) / (2 * k) + 1;
    const auto both = intersect(all, {first, (high - 1) / (2 * k)});
    if (!both) continue;
    const Interval<u64> span{static_cast<u64>(both->first), static_cast<u64>(both->last)};
    const double q = static_cast<double>(k) * static_cast<double>(both->first + both->last) + 1;
    sum += exponents_among(block.exponents, span) * prime_weight_of_k(k) / std::log(q) /
           static_cast<double>(k);
  }
  return sum;
}

}  // namespace

std::optional<Block> with_small_enough_exponents(const Block& block) {
  return split_after(block, Cut::kExponents, (block.range.span.last - 1) / 2).head;
}

double expected_factors(const Block& block) {
  const auto [many_k, few_k] =
      split_after(block, Cut::kExponents, block.range.span.last / (2 * kFewK));
  return (many_k ? expected_hits({*many_k}) : 0) + (few_k ? expected_at_few_k(*few_k) : 0);
}

bool is_shortfall(double found, double expected) {
  constexpr double kErrorOfMean = 0.03;
  constexpr double kChance = 1e-3;  // a bound: the true chance is about a tenth of it
  return implausibly_few(std::llround(found), expected * (1 - kErrorOfMean), kChance);
}

}  // namespace bydiv
