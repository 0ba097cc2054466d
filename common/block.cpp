#include "common/block.h"

#include <iterator>
#include <numeric>

#include "common/math/primality.h"

namespace bydiv {

Exponents Exponents::list(std::vector<u64> ascending) {
  const Interval<u64> span{ascending.front(), ascending.back()};
  return {span, Selection::kOnlyListed, std::move(ascending)};
}

std::optional<Interval<u128>> k_interval(const Range& range, u64 p, Form form) {
  if (range.axis == Range::Axis::kK) return intersect(range.span, {1, form.last_k(kMaxU128, p)});
  if (range.span.last == 0) return std::nullopt;
  const u128 first = range.span.first <= 1 ? 1 : form.last_k(range.span.first - 1, p) + 1;
  const u128 last = form.last_k(range.span.last, p);
  return first <= last ? std::optional(Interval<u128>{first, last}) : std::nullopt;
}

Interval<u128> divisor_hull(const Block& block) {
  if (block.range.axis == Range::Axis::kDivisor) return block.range.span;
  return {block.form.divisor(block.range.span.first, block.exponents.span.first),
          block.form.divisor(block.range.span.last, block.exponents.span.last)};
}

bool has_exponent(const Block& block, u64 exponent) {
  const Exponents& exponents = block.exponents;
  if (!exponents.span.contains(exponent)) return false;
  const bool listed = std::ranges::binary_search(exponents.listed, exponent);
  if (exponents.selection == Exponents::Selection::kOnlyListed) return listed;
  return !listed && block.form.takes_exponent(exponent);
}

std::vector<u64> list_exponents(const Block& block) {
  const Exponents& exponents = block.exponents;
  if (exponents.selection == Exponents::Selection::kOnlyListed) return exponents.listed;
  std::vector<u64> all;
  if (!block.form.prime_exponents()) {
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

Exponents narrowed(const Exponents& exponents, Interval<u64> span) {
  const std::vector<u64>& listed = exponents.listed;
  return {
      span,
      exponents.selection,
      {std::ranges::lower_bound(listed, span.first), std::ranges::upper_bound(listed, span.last)}};
}

Block piece(const Block& block, Cut cut, Interval<u128> part) {
  if (cut == Cut::kRange) return {block.exponents, {block.range.axis, part}, block.form};
  const Interval<u64> span{static_cast<u64>(part.first), static_cast<u64>(part.last)};
  return with_exponents(block, narrowed(block.exponents, span));
}

void keep_first_of_each_exponent(std::vector<Hit>& hits) {
  const auto same_exponent = [](const Hit& a, const Hit& b) { return a.exponent == b.exponent; };
  hits.erase(std::unique(hits.begin(), hits.end(), same_exponent), hits.end());
}

void append_findings(Findings& all, Findings more) {
  if (all.factors.empty() && all.witnesses.empty()) {
    all = std::move(more);
    return;
  }
  all.factors.insert(all.factors.end(), more.factors.begin(), more.factors.end());
  all.witnesses.insert(all.witnesses.end(), more.witnesses.begin(), more.witnesses.end());
}

void sort_findings(Findings& findings) {
  for (std::vector<Hit>* hits : {&findings.factors, &findings.witnesses}) {
    if (!std::ranges::is_sorted(*hits)) std::ranges::sort(*hits);
  }
}

}  // namespace bydiv
