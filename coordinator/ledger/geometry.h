// Exact set operations on blocks. Listed exponents must belong to their block: in a block of prime
// exponents, they are prime.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/block.h"

namespace bydiv {

// The same work in the form that the rest of this file requires and returns: the span begins and
// ends at exponents of the block, and a list is empty exactly if the selection is kAll. Nothing if
// the block has no exponent.
[[nodiscard]] std::optional<Block> tidy(Block block);

// tidy(piece(block, cut, part)).
[[nodiscard]] std::optional<Block> tidy_piece(const Block& block, Cut cut, Interval<u256> part);

[[nodiscard]] inline bool is_single(const Block& block) {
  return block.exponents.span.first == block.exponents.span.last;
}

// A block in two, after position `last` along `cut`. Either side may be empty.
struct Halves {
  std::optional<Block> head;
  std::optional<Block> tail;
};
[[nodiscard]] Halves split_after(const Block& block, Cut cut, u256 last);

// The span widened to the nearest exponent on each side that a block of its kind could hold.
[[nodiscard]] Interval<u64> with_neighbours(const Block& block);

// `block` without some exponents, which ascend.
[[nodiscard]] std::optional<Block> without_exponents(const Block& block, std::vector<u64> dropped);

// For the exponents of `span`, a range on `axis` that lies inside `range`, or one that holds all of
// it. Both are exact for one exponent, or if the axis is the same.
[[nodiscard]] std::optional<Range> inner_range(const Range& range, Range::Axis axis,
                                               Interval<u64> span, Form form);
[[nodiscard]] std::optional<Range> outer_range(const Range& range, Range::Axis axis,
                                               Interval<u64> span, Form form);

// The part of `a` that `b` holds. Between axes, a part of it: see inner_range().
[[nodiscard]] std::optional<Block> overlap(const Block& a, const Block& b);

// `a` without overlap(a, b), as disjoint blocks.
[[nodiscard]] std::vector<Block> subtract(const Block& a, const Block& b);

// The union, if the two are neighbours and it is one block with a list of modest length.
[[nodiscard]] std::optional<Block> merge(const Block& a, const Block& b);

// For people: "M66362159, bits 1:60" or "primes 1000:2000, k 1:5000".
[[nodiscard]] std::string describe(const Block& block);

}  // namespace bydiv
