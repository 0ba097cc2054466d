#include "coordinator/ledger/ledger.h"

#include <bit>
#include <cmath>
#include <utility>

#include "coordinator/ledger/clusters.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

// A list up to this long is recorded exponent by exponent, which plain SQL can read.
constexpr size_t kMaxSpreadList = 64;

constexpr Range::Axis kBothAxes[] = {Range::Axis::kDivisor, Range::Axis::kK};

// Rows are indexed by their scale, which is the bit length of their span, and then by their first
// exponent. Calls visit(scale) for each scale in use.
template <class Visit>
void for_each_scale(Connection& db, Form form, Range::Axis axis, const Visit& visit) {
  for (int scale = -1;;) {
    const auto next =
        db.find<int>("SELECT min(scale) FROM ledger WHERE form = ? AND axis = ? AND scale > ?",
                     form, axis, scale);
    if (!next) return;
    scale = *next;
    visit(scale);
  }
}

// How far below an exponent a row of this scale can begin, and still hold it.
u64 reach_of(int scale) { return static_cast<u64>(all_ones(scale)); }

// Calls visit(row), until that returns false, for the rows of one scale that begin in `starts`, end
// no earlier than the block begins, and meet its range. Returns whether it went on to the end.
template <class Visit>
bool scan_rows(Connection& db, const Block& block, int scale, Interval<u64> starts,
               const Visit& visit) {
  const Interval<u256>& range = block.range.span;
  for (bool again = true; std::exchange(again, false);) {
    Query query = db.query(
        "SELECT id, imported, {block} FROM ledger WHERE form = ? AND axis = ? AND scale = ? "
        "AND (exponent_first, range_last) >= (?4, ?5) AND exponent_first <= ? AND range_last >= ?5 "
        "ORDER BY exponent_first, range_last",
        block.form, block.range.axis, scale, starts.first, range.first, starts.last);
    for (u64 passed = 0; !again && query.next();) {
      Coverage row;
      query.read(row.id, row.source, row.block);
      const auto [first, last] = row.block.exponents.span;
      if (row.block.range.span.first <= range.last) {
        if (last >= block.exponents.span.first && !visit(std::move(row))) return false;
      } else if (first == starts.last) {
        return true;
      } else if (std::exchange(passed, first) == first) {
        // Rows with one first exponent have disjoint ranges, so the rest of them lie higher still.
        starts.first = first + 1;
        again = true;
      }
    }
  }
  return true;
}

// Finds the exponents that other lists share with one list. Most of them share none, and a table of
// bits shows that in a nanosecond for each exponent.
class ListFilter {
 public:
  explicit ListFilter(const std::vector<u64>& list) : list_(list) {}

  [[nodiscard]] std::vector<u64> shared_with(const std::vector<u64>& other) {
    if (other.empty()) return {};
    if (words_.empty()) fill();
    std::vector<u64> shared;
    auto next = list_.begin();
    for (const u64 exponent : other) {
      if ((word_of(exponent) & bit_of(exponent)) == 0) continue;
      next = gallop(next, list_.end(), exponent);
      if (next != list_.end() && *next == exponent) shared.push_back(exponent);
    }
    return shared;
  }

 private:
  static u64 bit_of(u64 exponent) { return u64{1} << (exponent / 2 % 64); }
  u64& word_of(u64 exponent) { return words_[exponent / 128 & (words_.size() - 1)]; }

  void fill() {
    words_.resize(std::bit_ceil(2 * list_.size()));
    for (const u64 exponent : list_) word_of(exponent) |= bit_of(exponent);
  }

  const std::vector<u64>& list_;
  std::vector<u64> words_;
};

// Whether the lists of the rows stay as they are stored, or keep only what concerns a block.
enum class Lists { kWhole, kCutDown };

// Adds the rows on the axis of `range` that may meet that range among the block's exponents.
void collect_rows(Connection& db, const Block& block, const Range& range, Lists lists, size_t limit,
                  std::vector<Coverage>& rows) {
  const Exponents& wanted = block.exponents;
  ListFilter filter(wanted.listed);
  const auto take = [&](Coverage&& row) {
    Exponents& own = row.block.exponents;
    if (is_single(row.block) && !selects(wanted, own.span.first)) return true;
    if (!own.listed.empty()) {
      std::vector<u64> relevant =
          is_list(wanted) ? filter.shared_with(own.listed) : narrowed(own, wanted.span).listed;
      if (is_list(own) && relevant.empty()) return true;
      if (lists == Lists::kCutDown) own.listed = std::move(relevant);
    }
    rows.push_back(std::move(row));
    return rows.size() < limit;
  };
  const Block outline{{wanted.span}, range, block.form};
  for_each_scale(db, block.form, range.axis, [&](int scale) {
    const auto next_key = [&](u64 from) {
      return db.find<u64>(
          "SELECT min(exponent_first) FROM ledger WHERE form = ? AND axis = ? AND scale = ? "
          "AND exponent_first >= ?",
          block.form, range.axis, scale, from);
    };
    for_each_cluster(wanted, reach_of(scale), next_key, [&](Interval<u64> starts) {
      return rows.size() < limit && scan_rows(db, outline, scale, starts, take);
    });
  });
}

std::vector<Coverage> rows_on_axis(Connection& db, const Block& block) {
  std::vector<Coverage> rows;
  collect_rows(db, block, block.range, Lists::kWhole, SIZE_MAX, rows);
  return rows;
}

std::vector<Coverage> rows_on_both_axes(Connection& db, const Block& block, Lists lists,
                                        size_t limit) {
  std::vector<Coverage> rows;
  for (const Range::Axis axis : kBothAxes) {
    if (const auto range = outer_range(block.range, axis, block.exponents.span, block.form)) {
      collect_rows(db, block, *range, lists, limit, rows);
    }
  }
  return rows;
}

// The tidy block as blocks whose lists fit in a row.
std::vector<Block> in_rows(const Block& block) {
  const auto& [span, selection, listed] = block.exponents;
  if (listed.size() <= kLongestRowList) return {block};
  std::vector<Block> parts;
  u64 first = span.first;
  for (size_t end = kLongestRowList; end < listed.size() + kLongestRowList;
       end += kLongestRowList) {
    const u64 last = end < listed.size() ? listed[end - 1] : span.last;
    auto part = tidy_piece(block, Cut::kExponents, {std::exchange(first, last + 1), last});
    if (part) parts.push_back(std::move(*part));
  }
  return parts;
}

void insert_row(Connection& db, const Block& block, Source source) {
  const RowSummary summary = summary_of(block);
  db.run(
      "INSERT INTO ledger (scale, imported, listed_count, bits_low, bits_high, {block}) "
      "VALUES (?, ?, ?, ?, ?, {block?})",
      summary.scale, source, summary.listed_count, summary.bits_low, summary.bits_high, block);
}

void delete_row(Connection& db, i64 id) { db.run("DELETE FROM ledger WHERE id = ?", id); }

// The rows that merge() might join to the block. Either they have its exponents, and so its scale
// and its first exponent, or they hold the exponent next to one of its ends.
std::vector<Coverage> neighbours_of(Connection& db, const Block& block) {
  const Interval<u64> span = block.exponents.span;
  const auto [first, last] = block.range.span;
  const Range wider{block.range.axis, {first - (first > 0), last + (last < kMaxU256)}};
  std::vector<Coverage> rows;
  scan_rows(db, {{span}, wider, block.form}, bit_length(span.last - span.first),
            {span.first, span.first}, [&](Coverage&& row) {
              rows.push_back(std::move(row));
              return true;
            });
  if (is_list(block.exponents)) return rows;
  const Interval<u64> around = with_neighbours(block);
  std::vector<u64> beside{around.first, around.last};
  std::erase_if(beside, [&](u64 exponent) { return span.contains(exponent); });
  if (!beside.empty()) {
    collect_rows(db, with_exponents(block, Exponents::list(std::move(beside))), block.range,
                 Lists::kWhole, SIZE_MAX, rows);
  }
  return rows;
}

// Requires that the block overlaps no row.
void insert_merged(Connection& db, Block block, Source source) {
  for (bool merged = true; std::exchange(merged, false);) {
    for (const Coverage& row : neighbours_of(db, block)) {
      auto both = row.source == source ? merge(block, row.block) : std::nullopt;
      if (!both) continue;
      delete_row(db, row.id);
      block = std::move(*both);
      merged = true;
    }
  }
  insert_row(db, block, source);
}

void carve(Connection& db, const std::vector<Coverage>& rows, const Block& block, Source source) {
  for (const Coverage& row : rows) {
    if (row.source != source || !overlap(row.block, block)) continue;
    delete_row(db, row.id);
    for (const Block& rest : subtract(row.block, block)) {
      for (const Block& part : in_rows(rest)) insert_row(db, part, source);
    }
  }
}

std::vector<Block> one_by_one(const Block& block) {
  std::vector<Block> singles;
  for (const u64 exponent : list_exponents(block)) {
    singles.push_back(with_exponents(block, Exponents::one(exponent)));
  }
  return singles;
}

// Whether blocks of one exponent each, which ascend, overlap neither each other nor a row.
bool are_all_new(Connection& db, const std::vector<Block>& ranges) {
  const auto overlaps = [](const Block& low, const Block& high) {
    return low.exponents == high.exponents && low.range.span.last >= high.range.span.first;
  };
  const Block around{{{ranges.front().exponents.span.first, ranges.back().exponents.span.last}},
                     {Range::Axis::kDivisor, {0, kMaxU256}},
                     ranges.front().form};
  return std::ranges::adjacent_find(ranges, overlaps) == ranges.end() &&
         coverage_near(db, around, 1).empty();
}

// Ascending blocks, each merged with those before it as far as that goes.
std::vector<Block> merged_in_order(std::vector<Block> blocks) {
  std::vector<Block> merged;
  for (Block& block : blocks) {
    for (; !merged.empty(); merged.pop_back()) {
      auto both = merge(merged.back(), block);
      if (!both) break;
      block = std::move(*both);
    }
    merged.push_back(std::move(block));
  }
  return merged;
}

}  // namespace

RowSummary summary_of(const Block& block) {
  const Interval<u64> span = block.exponents.span;
  const auto [low, high] = depth_in_bits(block);
  return {bit_length(span.last - span.first), block.exponents.listed.size(), low, high};
}

void add_coverage(Connection& db, const Block& block, Source source) {
  if (block.classes) throw std::logic_error("a part of a lattice pass covers no range");
  if (block.exponents.selection == Exponents::Selection::kOnlyListed &&
      block.exponents.listed.size() <= kMaxSpreadList) {
    for (const Block& single : one_by_one(block)) add_coverage(db, single, source);
    return;
  }
  std::vector<Coverage> rows = rows_on_axis(db, block);
  if (source == Source::kSearched) {
    carve(db, rows, block, Source::kImported);
    std::erase_if(rows, [](const Coverage& row) { return row.source == Source::kImported; });
  }
  for (const Block& gap : subtract_coverage(block, rows)) {
    for (Block& part : in_rows(gap)) insert_merged(db, std::move(part), source);
  }
}

i64 add_imported_ranges(Connection& db, std::vector<Block> ranges) {
  if (ranges.empty()) return 0;
  std::ranges::stable_sort(ranges, {}, [](const Block& block) {
    return std::pair(block.exponents.span.first, block.range.span.first);
  });
  if (!are_all_new(db, ranges)) {
    i64 added = 0;
    for (const Block& block : ranges) {
      if (uncovered(db, block).empty()) continue;
      add_coverage(db, block, Source::kImported);
      ++added;
    }
    return added;
  }
  const i64 added = std::ssize(ranges);
  const std::vector<Block> rows = merged_in_order(std::move(ranges));
  for (const Block& row : rows) {
    const bool at_edge = &row == &rows.front() || &row == &rows.back();
    at_edge ? insert_merged(db, row, Source::kImported) : insert_row(db, row, Source::kImported);
  }
  return added;
}

void remove_coverage(Connection& db, const Block& block, Source source) {
  carve(db, rows_on_axis(db, block), block, source);
}

std::vector<Coverage> coverage_near(Connection& db, const Block& block, size_t limit) {
  return rows_on_both_axes(db, block, Lists::kWhole, limit);
}

std::vector<Coverage> coverage_of(Connection& db, const Block& block) {
  return rows_on_both_axes(db, block, Lists::kCutDown, SIZE_MAX);
}

u64 last_exponent_within_rows(Connection& db, const Block& block, i64 rows) {
  // A row of a scale up to the first holds an exponent or two. From there on it can hold twice as
  // many with each scale, until its list is full. An exponent in a list takes a sixteenth of a
  // row's time.
  constexpr int kScaleOfOneRow = 9;
  constexpr int kScaleOfFullList = 17;
  constexpr i64 kFewestRows = 16;
  const u64 from = block.exponents.span.first;
  u64 end = block.exponents.span.last;
  for (const Range::Axis axis : kBothAxes) {
    for_each_scale(db, block.form, axis, [&](int scale) {
      const int halvings = std::clamp(scale, kScaleOfOneRow, kScaleOfFullList) - kScaleOfOneRow;
      end = db.find<u64>(
                  "SELECT exponent_first FROM ledger WHERE form = ? AND axis = ? AND scale = ? "
                  "AND exponent_first > ? AND exponent_first <= ? ORDER BY exponent_first "
                  "LIMIT 1 OFFSET ?",
                  block.form, axis, scale, from, end, std::max(rows >> halvings, kFewestRows))
                .value_or(end);
    });
  }
  return end;
}

bool few_rows_near(Connection& db, const Block& block, i64 limit) {
  const Interval<u64> span = block.exponents.span;
  i64 count = 0;
  for (const Range::Axis axis : kBothAxes) {
    for_each_scale(db, block.form, axis, [&](int scale) {
      count += db.find<i64>(
                     "SELECT count(*) FROM (SELECT 1 FROM ledger WHERE form = ? AND axis = ? "
                     "AND scale = ? AND exponent_first BETWEEN ? AND ? LIMIT ?)",
                     block.form, axis, scale, span.first - std::min(span.first, reach_of(scale)),
                     span.last, limit + 1)
                   .value_or(0);
    });
  }
  return count <= limit;
}

}  // namespace bydiv
