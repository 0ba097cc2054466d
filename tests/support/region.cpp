#include "tests/support/region.h"

#include <gtest/gtest.h>

#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

using Spans = std::vector<Interval<u256>>;

Spans spans_without(const Spans& spans, Interval<u256> hole) {
  Spans left;
  for (const auto [first, last] : spans) {
    if (first < hole.first) left.push_back({first, std::min(last, hole.first - 1)});
    if (last > hole.last) left.push_back({std::max(first, hole.last + 1), last});
  }
  return left;
}

// Ends come from a coarse grid half of the time, so that blocks often touch or share an edge.
Interval<u256> random_span(Dice& dice, Interval<u256> within) {
  const u256 step = (within.last - within.first) / 4;
  if (dice.between(0, 1) == 0) {
    const int low = dice.between(0, 3);
    return {within.first + step * low, within.first + step * dice.between(low + 1, 4) - 1};
  }
  const u256 one = dice.wide_edgy(within);
  const u256 other = dice.wide_edgy(within);
  return {std::min(one, other), std::max(one, other)};
}

}  // namespace

Region::Region(const Block& block) {
  for (const u64 p : list_exponents(block)) {
    const auto span =
        !block.form.has_k() ? block.range.span : k_interval(block.range, p, block.form);
    if (span) spans_[{block.form.kind(), p}] = {*span};
  }
}

Region& Region::operator+=(const Region& other) {
  for (const auto& [key, more] : other.spans_) {
    Spans& spans = spans_[key];
    spans.insert(spans.end(), more.begin(), more.end());
    std::ranges::sort(spans, {}, &Interval<u256>::first);
    Spans joined;
    for (const Interval<u256> span : spans) {
      if (joined.empty() || (span.first > 0 && span.first - 1 > joined.back().last)) {
        joined.push_back(span);
      }
      joined.back().last = std::max(joined.back().last, span.last);
    }
    spans = std::move(joined);
  }
  return *this;
}

Region Region::operator-(const Region& other) const {
  Region left;
  for (auto [key, spans] : spans_) {
    if (const auto holes = other.spans_.find(key); holes != other.spans_.end()) {
      for (const Interval<u256> hole : holes->second) spans = spans_without(spans, hole);
    }
    if (!spans.empty()) left.spans_[key] = std::move(spans);
  }
  return left;
}

// The cofactor is at least 3, or at least 2p + 1 for a prime p.
Region Region::possible() const {
  Region too_large;
  for (const auto& [key, spans] : spans_) {
    const auto [form, p] = key;
    if (p > 128) continue;
    const u256 mersenne = u256::ones(static_cast<int>(p));
    const u256 last = form == Form::kComposite ? mersenne / 3 : mersenne / (2 * p + 1) / (2 * p);
    too_large.spans_[key] = {{last + 1, kMaxU256}};
  }
  return *this - too_large;
}

std::ostream& operator<<(std::ostream& out, const Region& region) {
  int shown = 0;
  for (const auto& [key, spans] : region.spans_) {
    if (++shown > 8) return out << "...";
    out << (key.first ? "n=" : "p=") << key.second;
    for (const auto [first, last] : spans)
      out << ' ' << to_decimal(first) << ':' << to_decimal(last);
    out << "; ";
  }
  return out;
}

Region tiling(const std::vector<Block>& blocks) {
  Region all;
  for (const Block& block : blocks) {
    const Region more(block);
    EXPECT_EQ(more & all, Region()) << describe(block) << " overlaps another block";
    all += more;
  }
  return all;
}

Block random_block(Dice& dice, const Terrain& terrain, Form form) {
  for (;;) {
    const auto [first, last] = random_span(dice, {terrain.exponents.first, terrain.exponents.last});
    const bool by_k = form.has_k() && dice.between(0, 2) == 0;
    Block block{{{static_cast<u64>(first), static_cast<u64>(last)}},
                {by_k ? Range::Axis::kK : Range::Axis::kDivisor,
                 random_span(dice, by_k ? terrain.k : terrain.divisors)},
                form};
    if (const int selection = dice.between(0, 3); selection >= 2) {
      const int one_in = dice.between(2, 6);
      std::vector<u64> listed = list_exponents(block);
      std::erase_if(listed, [&](u64) { return dice.between(1, one_in) > 1; });
      block.exponents.listed = std::move(listed);
      block.exponents.selection = static_cast<Exponents::Selection>(selection - 1);
    }
    if (const auto tidied = tidy(block)) {
      EXPECT_EQ(list_exponents(*tidied), list_exponents(block));
      return *tidied;
    }
    EXPECT_TRUE(list_exponents(block).empty());
  }
}

}  // namespace bydiv
