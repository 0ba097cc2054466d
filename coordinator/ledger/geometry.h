// Exact set operations on blocks. Listed exponents must belong to their block: in a block of prime
// exponents, they are prime.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/block.h"

namespace bydiv {

// The block in the normal form that the rest of this file requires and returns. In a tidy block,
// the span begins and ends at exponents of the block, and a list is empty exactly if the selection
// is kAll. Nothing if the block has no exponent.
[[nodiscard]] std::optional<Block> tidy(Block block);

// tidy(piece(block, cut, part)).
[[nodiscard]] std::optional<Block> tidy_piece(const Block& block, Cut cut, Interval<u256> part);

[[nodiscard]] inline bool is_single(const Block& block) {
  return block.exponents.span.first == block.exponents.span.last;
}

[[nodiscard]] inline bool is_list(const Exponents& exponents) {
  return exponents.selection == Exponents::Selection::kOnlyListed;
}

// Whether the span and the list let the number through. It tests no primality.
[[nodiscard]] inline bool selects(const Exponents& exponents, u64 exponent) {
  return exponents.span.contains(exponent) &&
         std::ranges::binary_search(exponents.listed, exponent) == is_list(exponents);
}

// The part of an ascending list that lies in the span.
[[nodiscard]] inline std::span<const u64> within(const std::vector<u64>& list, Interval<u64> span) {
  return {std::ranges::lower_bound(list, span.first), std::ranges::upper_bound(list, span.last)};
}

// Whether `high` begins right after `low` ends, on the same axis.
[[nodiscard]] inline bool follows(const Range& low, const Range& high) {
  return low.axis == high.axis && low.span.last < high.span.first &&
         high.span.first - low.span.last == 1;
}

// As std::lower_bound(), in time that follows the distance from `first`.
template <class Iterator>
[[nodiscard]] Iterator gallop(Iterator first, Iterator last, u64 value) {
  for (std::ptrdiff_t step = 1; step < last - first; first += step, step *= 2) {
    if (first[step] >= value) return std::lower_bound(first, first + step, value);
  }
  return std::lower_bound(first, last, value);
}

// A block in two, after position `last` along `cut`. Either side may be empty.
struct Halves {
  std::optional<Block> head;
  std::optional<Block> tail;
};
[[nodiscard]] Halves split_after(const Block& block, Cut cut, u256 last);

// A block of several exponents as two, split in the middle of its span.
[[nodiscard]] std::vector<Block> halves_of(const Block& block);

// The span widened to the nearest exponent on each side that a block of its kind could hold.
[[nodiscard]] Interval<u64> with_neighbours(const Block& block);

// `block` without some exponents, which ascend.
[[nodiscard]] std::optional<Block> without_exponents(const Block& block, std::vector<u64> dropped);

// These convert `range` to `axis`, for the exponents of `span`. The inner range lies inside `range`
// for each of them, and the outer one holds all of it for each. Both are exact for one exponent, or
// if the axis is the same.
[[nodiscard]] std::optional<Range> inner_range(const Range& range, Range::Axis axis,
                                               Interval<u64> span, Form form);
[[nodiscard]] std::optional<Range> outer_range(const Range& range, Range::Axis axis,
                                               Interval<u64> span, Form form);

// The part of `a` that `b` holds. If their axes differ, it may give less than that: see
// inner_range().
[[nodiscard]] std::optional<Block> overlap(const Block& a, const Block& b);

// `a` without overlap(a, b), as disjoint blocks.
[[nodiscard]] std::vector<Block> subtract(const Block& a, const Block& b);

// The longest list in a row of the ledger. To look up one exponent, or to merge a report with its
// neighbour, is to read all of a row's list.
inline constexpr size_t kLongestRowList = 4096;

// The union, if the two are neighbours and it is one block that fits in a row.
[[nodiscard]] std::optional<Block> merge(const Block& a, const Block& b);

// For people: "M66362159" or "primes 1000:2000".
[[nodiscard]] std::string describe_exponents(const Block& block);

// For people: "M66362159, bits 1:60" or "primes 1000:2000, k 1:5000".
[[nodiscard]] std::string describe(const Block& block);

}  // namespace bydiv
