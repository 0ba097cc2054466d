#include "coordinator/ledger/census.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "common/cost.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

// A row with a span up to this long names its exponents, as a list does. Such rows come from
// imports.
constexpr u64 kLongestNamingSpan = 4096;

bool names_its_span(const Exponents& row) {
  return !is_list(row) && row.span.last - row.span.first <= kLongestNamingSpan;
}

auto order_of(const Range& range, Source source) {
  return std::tuple(range.axis, range.span.first, range.span.last, source);
}

// Whether naming every exponent of the block costs about as much as reading the rows has.
bool is_crowded(const Block& block, const std::vector<Coverage>& rows) {
  constexpr double kAlwaysNamed = 256;
  constexpr double kExponentsPerMention = 4;
  constexpr double kIntegersPerPrime = 16;
  double mentions = 0;
  for (const Coverage& row : rows) {
    const Exponents& exponents = row.block.exponents;
    mentions += static_cast<double>(exponents.listed.size());
    if (names_its_span(exponents)) mentions += 1 + exponents.span.size() / kIntegersPerPrime;
  }
  return exponent_count(block) <= kAlwaysNamed + kExponentsPerMention * mentions;
}

std::vector<u64> exponents_named_by(const std::vector<Coverage>& rows, const Block& block) {
  std::vector<u64> named;
  for (const Coverage& row : rows) {
    const Exponents& exponents = row.block.exponents;
    named.insert(named.end(), exponents.listed.begin(), exponents.listed.end());
    if (is_single(row.block)) {
      named.push_back(exponents.span.first);
    } else if (names_its_span(exponents)) {
      std::ranges::copy(list_exponents(row.block), std::back_inserter(named));
    }
  }
  std::erase_if(named, [&](u64 exponent) { return !selects(block.exponents, exponent); });
  std::ranges::sort(named);
  named.erase(std::unique(named.begin(), named.end()), named.end());
  return named;
}

bool covers_bands(const Exponents& row) { return !is_list(row) && !names_its_span(row); }

// The span, cut wherever one of the rows that cover bands begins or ends.
std::vector<Census::Band> bands_between(const std::vector<Coverage>& rows, Interval<u64> span) {
  std::vector<u64> ends{span.last};
  for (const Coverage& row : rows) {
    if (!covers_bands(row.block.exponents)) continue;
    const auto [first, last] = row.block.exponents.span;
    for (const u64 end : {first - 1, last}) {
      if (span.contains(end)) ends.push_back(end);
    }
  }
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::vector<Census::Band> bands;
  bands.reserve(ends.size());
  u64 first = span.first;
  for (const u64 last : ends) bands.push_back({{std::exchange(first, last + 1), last}});
  return bands;
}

// Profiles as the paths of a tree whose root, node 0, is the empty one. Ranges are added in
// ascending order, so exponents that have had the same ones stand at the same node.
class ProfileTree {
 public:
  void begin_range(const Range& range, Source source) {
    current_ = {range, source};
    first_child_ = nodes_.size();
  }

  // Appends the current range to the profile at `node`, and sets `node` to the result.
  void extend(size_t& node) {
    if (nodes_[node].latest_child < first_child_) {
      nodes_[node].latest_child = nodes_.size();
      nodes_.push_back({node, 0, current_});
    }
    node = nodes_[node].latest_child;
  }

  // Replaces a node by the index of its profile, which is added to `profiles` if it is new.
  void resolve(size_t& node, std::vector<Profile>& profiles) {
    std::optional<size_t>& known = nodes_[node].profile;
    if (!known) {
      const auto [entry, added] = indexes_.try_emplace(profile_at(node), profiles.size());
      if (added) profiles.push_back(entry->first);
      known = entry->second;
    }
    node = *known;
  }

 private:
  struct Node {
    size_t parent = 0;
    size_t latest_child = 0;
    CoveredRange last = {};
    std::optional<size_t> profile = {};
  };

  struct ProfileOrder {
    bool operator()(const Profile& a, const Profile& b) const {
      const auto order = [](const CoveredRange& entry) {
        return order_of(entry.range, entry.source);
      };
      return std::ranges::lexicographical_compare(a, b, {}, order, order);
    }
  };

  [[nodiscard]] Profile profile_at(size_t node) const {
    Profile descending;
    for (; node != 0; node = nodes_[node].parent) {
      const CoveredRange& entry = nodes_[node].last;
      if (!descending.empty() && descending.back().source == entry.source &&
          follows(entry.range, descending.back().range)) {
        descending.back().range.span.first = entry.range.span.first;
      } else {
        descending.push_back(entry);
      }
    }
    return {descending.rbegin(), descending.rend()};
  }

  std::vector<Node> nodes_ = std::vector<Node>(1);
  CoveredRange current_;
  size_t first_child_ = 1;  // the nodes from here on end in the current range
  std::map<Profile, size_t, ProfileOrder> indexes_;
};

void add_row(const Exponents& row, Census& census, ProfileTree& tree) {
  const std::vector<u64>& named = census.named;
  auto next = std::ranges::lower_bound(named, row.span.first);
  const auto extend_next = [&] { tree.extend(census.profile_of_named[next - named.begin()]); };
  if (is_list(row)) {
    for (const u64 exponent : row.listed) {
      next = gallop(next, named.end(), exponent);
      if (next != named.end() && *next == exponent) extend_next();
    }
    return;
  }
  for (auto lacking = row.listed.begin(); next != named.end() && *next <= row.span.last; ++next) {
    lacking = gallop(lacking, row.listed.end(), *next);
    if (lacking == row.listed.end() || *lacking != *next) extend_next();
  }
  if (!covers_bands(row)) return;
  auto band = std::ranges::lower_bound(census.bands, row.span.first, {},
                                       [](const Census::Band& entry) { return entry.span.first; });
  for (; band != census.bands.end() && band->span.last <= row.span.last; ++band) {
    tree.extend(band->profile);
  }
}

void join_equal_neighbours(std::vector<Census::Band>& bands) {
  std::vector<Census::Band> joined;
  for (const Census::Band& band : bands) {
    if (!joined.empty() && joined.back().profile == band.profile) {
      joined.back().span.last = band.span.last;
    } else {
      joined.push_back(band);
    }
  }
  bands = std::move(joined);
}

}  // namespace

Census take_census(const Block& block, const std::vector<Coverage>& rows) {
  Census census;
  if (is_single(block)) {
    census.named = {block.exponents.span.first};
  } else if (is_list(block.exponents) || is_crowded(block, rows)) {
    census.named = list_exponents(block);
  } else {
    census.named = exponents_named_by(rows, block);
    census.bands = bands_between(rows, block.exponents.span);
  }
  census.profile_of_named.resize(census.named.size());

  std::map<decltype(order_of({}, {})), std::vector<const Coverage*>> rows_by_range;
  for (const Coverage& row : rows)
    rows_by_range[order_of(row.block.range, row.source)].push_back(&row);
  ProfileTree tree;
  for (const auto& [order, alike] : rows_by_range) {
    tree.begin_range(alike.front()->block.range, alike.front()->source);
    for (const Coverage* row : alike) add_row(row->block.exponents, census, tree);
  }

  for (size_t& node : census.profile_of_named) tree.resolve(node, census.profiles);
  for (Census::Band& band : census.bands) tree.resolve(band.profile, census.profiles);
  join_equal_neighbours(census.bands);
  return census;
}

std::optional<Block> span_without(const Block& block, Interval<u64> span,
                                  const std::vector<u64>& dropped) {
  Exponents left = narrowed(block.exponents, span);
  const std::vector<u64> own = std::exchange(left.listed, {});
  const std::span<const u64> inside = within(dropped, span);
  if (is_list(left)) {
    std::ranges::set_difference(own, inside, std::back_inserter(left.listed));
  } else {
    std::ranges::set_union(own, inside, std::back_inserter(left.listed));
    left.selection = Exponents::Selection::kExceptListed;
  }
  return tidy(with_exponents(block, std::move(left)));
}

std::vector<CensusGroup> groups_of(const Census& census, const Block& block) {
  std::vector<std::vector<u64>> lists(census.profiles.size());
  for (size_t i = 0; i < census.named.size(); ++i) {
    lists[census.profile_of_named[i]].push_back(census.named[i]);
  }
  std::vector<CensusGroup> groups;
  for (size_t profile = 0; profile < lists.size(); ++profile) {
    if (lists[profile].empty()) continue;
    groups.push_back({with_exponents(block, Exponents::list(std::move(lists[profile]))), profile});
  }
  for (const auto& [span, profile] : census.bands) {
    if (auto others = span_without(block, span, census.named)) {
      groups.push_back({std::move(*others), profile});
    }
  }
  return groups;
}

}  // namespace bydiv
