#include "coordinator/ledger/gaps.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

// A row on the other axis ends at a different position for each exponent: a staircase. In a span of
// up to this many exponents, each step gets an exact block of its own.
constexpr size_t kMostExactSteps = 256;
// Otherwise steps share a block, which may search again this many covered candidates, which cost
// what a unit's overhead does, or this share of its own.
constexpr double kCandidatesRepeated = 1 << 22;
constexpr double kShareRepeated = 0.01;
// Under a staircase, a band is cut into parts that are this many times narrower than their
// exponents.
constexpr u64 kPartsOfBand = 64;

using Intervals = std::vector<Interval<u256>>;

bool has_other_axis(const Profile& profile, const Range& window) {
  return std::ranges::any_of(
      profile, [&](const CoveredRange& entry) { return entry.range.axis != window.axis; });
}

double total_size(const Intervals& intervals) {
  double size = 0;
  for (const Interval<u256>& interval : intervals) size += interval.size();
  return size;
}

// Groups the exponents of a census by the gaps in their coverage, and makes blocks of each gap.
class GapFinder {
 public:
  GapFinder(const Block& block, const Census& census) : block_(block), census_(census) {}

  std::vector<Block> run() {
    std::vector<std::vector<u64>> members(census_.profiles.size());
    for (size_t i = 0; i < census_.named.size(); ++i) {
      members[census_.profile_of_named[i]].push_back(census_.named[i]);
    }
    for (size_t i = 0; i < members.size(); ++i) add_named(census_.profiles[i], members[i]);
    for (const auto& [span, profile] : census_.bands) add_band(census_.profiles[profile], span);

    std::vector<Block> blocks;
    for (auto& [range, holders] : holders_) {
      for (Block& block : blocks_of(holders)) {
        block.range.span = {range.first, range.second};
        blocks.push_back(std::move(block));
      }
    }
    return blocks;
  }

 private:
  // The exponents that have the same gap.
  struct Holders {
    std::vector<u64> named;
    std::vector<Interval<u64>>
        bands;             // ascending; they stand for their exponents that are not named
    bool rounded = false;  // the gap reaches into a staircase
  };

  Holders& holders_of(const Interval<u256>& gap) { return holders_[{gap.first, gap.last}]; }

  [[nodiscard]] Intervals gaps_of(const Profile& profile, Interval<u64> span) const {
    return open_ranges(profile, block_.range, span, block_.form);
  }

  void add_alike(const Profile& profile, std::span<const u64> exponents, bool rounded) {
    for (const Interval<u256>& gap : gaps_of(profile, {exponents.front(), exponents.back()})) {
      Holders& holders = holders_of(gap);
      holders.named.insert(holders.named.end(), exponents.begin(), exponents.end());
      holders.rounded |= rounded;
    }
  }

  void add_named(const Profile& profile, std::vector<u64>& exponents) {
    if (exponents.empty()) return;
    if (!has_other_axis(profile, block_.range)) return add_alike(profile, exponents, false);
    std::erase_if(exponents, [&](u64 p) { return gaps_of(profile, {p, p}).empty(); });
    const bool exact = !is_list(block_.exponents) && census_.bands.empty() &&
                       census_.named.size() <= kMostExactSteps;
    for (std::span<const u64> rest = exponents; !rest.empty();) {
      const size_t count = exact ? 1 : steps_taken_together(profile, rest);
      add_alike(profile, rest.first(count), count > 1);
      rest = rest.subspan(count);
    }
  }

  // How many of the leading exponents can share their gaps without repeating much.
  [[nodiscard]] size_t steps_taken_together(const Profile& profile,
                                            std::span<const u64> exponents) const {
    const u64 first = exponents.front();
    const auto size_for = [&](u64 low, u64 high) {
      return total_size(gaps_of(profile, {low, high}));
    };
    const double positions_per_candidate =
        block_.range.axis == Range::Axis::kK ? 1 : static_cast<double>(block_.form.step(first));
    const auto repeats_little = [&](size_t count) {
      const u64 last = exponents[count - 1];
      const double needed = std::min(size_for(first, first), size_for(last, last));
      const double repeated = size_for(first, last) - needed;
      return repeated <= needed * kShareRepeated ||
             repeated * static_cast<double>(count) <= kCandidatesRepeated * positions_per_candidate;
    };
    if (repeats_little(exponents.size())) return exponents.size();
    size_t count = 1;
    while (2 * count < exponents.size() && repeats_little(2 * count)) count *= 2;
    return count;
  }

  void add_band(const Profile& profile, Interval<u64> span) {
    const bool staircase = has_other_axis(profile, block_.range) && !gaps_of(profile, span).empty();
    for (u64 first = span.first;;) {
      const u64 last =
          staircase ? first + std::min(first / kPartsOfBand, span.last - first) : span.last;
      for (const Interval<u256>& gap : gaps_of(profile, {first, last})) {
        std::vector<Interval<u64>>& bands = holders_of(gap).bands;
        if (!bands.empty() && bands.back().last + 1 == first) {
          bands.back().last = last;
        } else {
          bands.push_back({first, last});
        }
      }
      if (last == span.last) return;
      first = last + 1;
    }
  }

  std::vector<Block> blocks_of(Holders& holders) const {
    std::vector<u64>& named = holders.named;
    std::ranges::sort(named);
    // Where most exponents have the gap, a span is shorter than a list, and its rows can merge.
    if (census_.bands.empty() && !is_list(block_.exponents) && !holders.rounded) {
      const Interval<u64> span{named.front(), named.back()};
      if (2 * named.size() > within(census_.named, span).size()) holders.bands = {span};
    }

    std::vector<Block> blocks;
    std::vector<u64> outside;
    const u64* next = named.data();
    for (const Interval<u64>& span : holders.bands) {
      const auto inside = within(named, span);
      outside.insert(outside.end(), std::exchange(next, inside.data() + inside.size()),
                     inside.data());
      std::vector<u64> others;
      std::ranges::set_difference(within(census_.named, span), inside, std::back_inserter(others));
      if (auto block = span_without(block_, span, others)) blocks.push_back(std::move(*block));
    }
    outside.insert(outside.end(), next, std::as_const(named).data() + named.size());
    if (!outside.empty()) {
      blocks.push_back(tidy(with_exponents(block_, Exponents::list(std::move(outside)))).value());
    }
    return blocks;
  }

  const Block& block_;
  const Census& census_;
  std::map<std::pair<u256, u256>, Holders> holders_;
};

}  // namespace

Intervals covered_ranges(const Profile& profile, const Range& window, Interval<u64> span,
                         Form form) {
  Intervals parts;
  for (auto entry = profile.begin(); entry != profile.end();) {
    // Ranges that touch are joined before they are converted to the window's axis. Converted one by
    // one, rounding would open a sliver between them.
    Range range = entry->range;
    for (++entry; entry != profile.end() && follows(range, entry->range); ++entry) {
      range.span.last = entry->range.span.last;
    }
    const auto inner = inner_range(range, window.axis, span, form);
    const auto inside = inner ? intersect(inner->span, window.span) : std::nullopt;
    if (inside) parts.push_back(*inside);
  }
  std::ranges::sort(parts, {}, &Interval<u256>::first);

  Intervals joined;
  for (const Interval<u256>& part : parts) {
    if (joined.empty() ||
        (part.first > joined.back().last && part.first - joined.back().last > 1)) {
      joined.push_back(part);
    } else {
      joined.back().last = std::max(joined.back().last, part.last);
    }
  }
  return joined;
}

Intervals open_ranges(const Profile& profile, const Range& window, Interval<u64> span, Form form) {
  Intervals open;
  u256 next = window.span.first;
  for (const auto& [first, last] : covered_ranges(profile, window, span, form)) {
    if (first > next) open.push_back({next, first - 1});
    if (last == window.span.last) return open;
    next = last + 1;
  }
  open.push_back({next, window.span.last});
  return open;
}

std::vector<Block> subtract_coverage(const Block& block, const std::vector<Coverage>& rows) {
  if (rows.empty()) return {block};
  const Census census = take_census(block, rows);
  return GapFinder(block, census).run();
}

}  // namespace bydiv
