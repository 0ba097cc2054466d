#include "common/block.h"

#include <iterator>
#include <numeric>

#include "common/primality.h"

namespace bydiv {
namespace {

// The largest k with 2kp + 1 <= q, for q >= 1.
u128 last_k_up_to(u128 q, u64 p) { return (q - 1) / 2 / p; }

u128 saturated_divisor(u128 k, u64 p) {
  return k > last_k_up_to(kMaxU128, p) ? kMaxU128 : 2 * k * p + 1;
}

}  // namespace

Exponents Exponents::list(std::vector<u64> ascending) {
  const Interval<u64> span{ascending.front(), ascending.back()};
  return {span, Selection::kOnlyListed, std::move(ascending)};
}

std::optional<Interval<u128>> k_interval(const Range& range, u64 p) {
  if (range.axis == Range::Axis::kK) return intersect(range.span, {1, last_k_up_to(kMaxU128, p)});
  if (range.span.last == 0) return std::nullopt;
  const u128 first = range.span.first <= 1 ? 1 : last_k_up_to(range.span.first - 1, p) + 1;
  const u128 last = last_k_up_to(range.span.last, p);
  return first <= last ? std::optional(Interval<u128>{first, last}) : std::nullopt;
}

Interval<u128> divisor_hull(const Block& block) {
  if (block.range.axis == Range::Axis::kDivisor) return block.range.span;
  return {saturated_divisor(block.range.span.first, block.exponents.span.first),
          saturated_divisor(block.range.span.last, block.exponents.span.last)};
}

bool has_exponent(const Block& block, u64 exponent) {
  const Exponents& exponents = block.exponents;
  if (!exponents.span.contains(exponent)) return false;
  const bool listed = std::ranges::binary_search(exponents.listed, exponent);
  if (exponents.selection == Exponents::Selection::kOnlyListed) return listed;
  return !listed && (block.composite || is_prime(exponent));
}

std::vector<u64> list_exponents(const Block& block) {
  const Exponents& exponents = block.exponents;
  if (exponents.selection == Exponents::Selection::kOnlyListed) return exponents.listed;
  std::vector<u64> all;
  if (block.composite) {
    all.resize(exponents.span.last - exponents.span.first + 1);
    std::iota(all.begin(), all.end(), exponents.span.first);
  } else {
    all = primes_in(exponents.span);
  }
  if (exponents.listed.empty()) return all;
  std::vector<u64> kept;
  std::ranges::set_difference(all, exponents.listed, std::back_inserter(kept));
  return kept;
}

Interval<u128> extent(const Block& block, Cut cut) {
  if (cut == Cut::kRange) return block.range.span;
  return {block.exponents.span.first, block.exponents.span.last};
}

Block piece(const Block& block, Cut cut, Interval<u128> part) {
  if (cut == Cut::kRange) return {block.exponents, {block.range.axis, part}, block.composite};
  const Interval<u64> span{static_cast<u64>(part.first), static_cast<u64>(part.last)};
  const std::vector<u64>& listed = block.exponents.listed;
  std::vector<u64> inside(std::ranges::lower_bound(listed, span.first),
                          std::ranges::upper_bound(listed, span.last));
  return {{span, block.exponents.selection, std::move(inside)}, block.range, block.composite};
}

void keep_first_of_each_exponent(std::vector<Hit>& hits) {
  const auto same_exponent = [](const Hit& a, const Hit& b) { return a.exponent == b.exponent; };
  hits.erase(std::unique(hits.begin(), hits.end(), same_exponent), hits.end());
}

}  // namespace bydiv
