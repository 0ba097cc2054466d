// Reads a table that is ordered by exponent, for some exponents only. The time follows the rows
// near those exponents, and not all the rows between the first and the last of a sparse list.
#pragma once

#include <algorithm>
#include <optional>

#include "common/block.h"

namespace bydiv {

// Over a step this short between two listed exponents, reading on is quicker than a new look-up.
inline constexpr u64 kShortStep = 256;

// Calls scan(keys) with ascending, disjoint intervals that hold every row whose key is one of the
// exponents, or lies at most `reach` below one. It ends when scan() returns false.
// next_key(from) is the table's first key from there on, if it has one.
template <class NextKey, class Scan>
void for_each_cluster(const Exponents& exponents, u64 reach, const NextKey& next_key,
                      const Scan& scan) {
  const auto reach_below = [&](u64 exponent) { return exponent - std::min(exponent, reach); };
  if (exponents.selection != Exponents::Selection::kOnlyListed) {
    scan(Interval<u64>{reach_below(exponents.span.first), exponents.span.last});
    return;
  }
  const auto end = exponents.listed.end();
  for (auto first = exponents.listed.begin(); first != end;) {
    const std::optional<u64> key = next_key(reach_below(*first));
    if (!key) return;
    first = std::lower_bound(first, end, *key);
    if (first == end) return;
    if (reach_below(*first) > *key) continue;
    auto last = std::adjacent_find(
        first, end, [&](u64 low, u64 high) { return high - low > std::max(reach, kShortStep); });
    if (last == end) --last;
    if (!scan(Interval<u64>{*key, *last})) return;
    first = last + 1;
  }
}

}  // namespace bydiv
