#include "common/block.h"

#include <cmath>
#include <iterator>
#include <numeric>

#include "common/math/primality.h"

namespace bydiv {

Exponents Exponents::list(std::vector<u64> ascending) {
  const Interval<u64> span{ascending.front(), ascending.back()};
  return {span, Selection::kOnlyListed, std::move(ascending)};
}

std::optional<Interval<u256>> k_interval(const Range& range, u64 p, Form form) {
  if (range.axis == Range::Axis::kK) return intersect(range.span, {1, form.last_k(kMaxU256, p)});
  if (range.span.last == 0) return std::nullopt;
  const u256 first = range.span.first <= 1 ? 1 : form.last_k(range.span.first - 1, p) + 1;
  const u256 last = form.last_k(range.span.last, p);
  return first <= last ? std::optional(Interval<u256>{first, last}) : std::nullopt;
}

Interval<u256> divisor_hull(const Block& block) {
  if (block.range.axis == Range::Axis::kDivisor) return block.range.span;
  return {block.form.divisor(block.range.span.first, block.exponents.span.first),
          block.form.divisor(block.range.span.last, block.exponents.span.last)};
}

Interval<double> depth_in_bits(const Block& block) {
  // The logarithm is exact at a power of 2. Elsewhere it moves inward by more than its rounding
  // error.
  constexpr double kMargin = 0x1p-42;
  const auto logarithm = [](const u256& before, double inward) {
    const int length = bit_length(before);
    if (before == u256::ones(length)) return static_cast<double>(length);
    return std::clamp<double>(std::log2(static_cast<double>(before) + 1) + inward, length - 1,
                              length);
  };
  const auto hull = [&](u64 p) { return divisor_hull(with_exponents(block, Exponents::one(p))); };
  const u256 first = std::max<u256>(hull(block.exponents.span.last).first, 1);
  return {logarithm(first - 1, kMargin),
          logarithm(hull(block.exponents.span.first).last, -kMargin)};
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
  std::erase_if(all, [&](u64 exponent) { return !block.form.takes_listed(exponent); });
  if (exponents.listed.empty()) return all;
  std::vector<u64> kept;
  std::ranges::set_difference(all, exponents.listed, std::back_inserter(kept));
  return kept;
}

Interval<u256> extent(const Block& block, Cut cut) {
  if (cut == Cut::kRange) return block.range.span;
  if (cut == Cut::kClasses) return block.classes.value();
  return {block.exponents.span.first, block.exponents.span.last};
}

Exponents narrowed(const Exponents& exponents, Interval<u64> span) {
  const std::vector<u64>& listed = exponents.listed;
  return {
      span,
      exponents.selection,
      {std::ranges::lower_bound(listed, span.first), std::ranges::upper_bound(listed, span.last)}};
}

Block piece(const Block& block, Cut cut, Interval<u256> part) {
  if (cut == Cut::kRange)
    return {block.exponents, {block.range.axis, part}, block.form, block.classes};
  if (cut == Cut::kClasses) return {block.exponents, block.range, block.form, part};
  const Interval<u64> span{static_cast<u64>(part.first), static_cast<u64>(part.last)};
  return {narrowed(block.exponents, span), block.range, block.form, block.classes};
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

std::vector<bool> which_are_factors(const Findings& findings) {
  std::vector<bool> which;
  auto factor = findings.factors.begin();
  for (const Hit& witness : findings.witnesses) {
    while (factor != findings.factors.end() && *factor < witness) ++factor;
    which.push_back(factor != findings.factors.end() && *factor == witness);
  }
  return which;
}

void sort_findings(Findings& findings) {
  for (std::vector<Hit>* hits : {&findings.factors, &findings.witnesses}) {
    if (!std::ranges::is_sorted(*hits)) std::ranges::sort(*hits);
  }
}

}  // namespace bydiv
