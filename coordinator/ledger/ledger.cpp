#include "coordinator/ledger/ledger.h"

#include <cmath>
#include <map>
#include <tuple>

#include "common/cost.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

// A list up to this long is recorded exponent by exponent, which plain SQL can read.
constexpr size_t kMaxSpreadList = 64;
// Up to this many exponents are compared one by one with rows on the other axis.
constexpr double kMaxStaircaseSteps = 256;
// Rows with spans this short are gathered into lists before they are subtracted.
constexpr u64 kMaxGatheredSpan = 4096;

constexpr Range::Axis kBothAxes[] = {Range::Axis::kDivisor, Range::Axis::kK};

// Rows are indexed by the size of their span, then by its start. Calls visit(scale, starts) for
// each size in use, with the starts that a row of that size must have to meet the block.
template <class Visit>
void for_each_scale(Connection& db, const Block& block, Range::Axis axis, const Visit& visit) {
  const auto [first, last] = block.exponents.span;
  for (int scale = -1;;) {
    const auto next =
        db.find<int>("SELECT min(scale) FROM ledger WHERE form = ? AND axis = ? AND scale > ?",
                     block.form, axis, scale);
    if (!next) return;
    scale = *next;
    visit(scale, Interval<u64>{first - std::min(first, static_cast<u64>(u256::ones(scale))), last});
  }
}

// Rows with one first exponent have disjoint ranges, so the scan can jump over those that miss.
void collect_at_scale(Connection& db, const Block& block, int scale, Interval<u64> starts,
                      size_t limit, std::vector<Coverage>& rows) {
  const Interval<u256> range = block.range.span;
  for (bool jump = true; jump;) {
    jump = false;
    Query query = db.query(
        "SELECT exponent_first, exponent_last, range_first, range_last, id, imported, {block} "
        "FROM ledger WHERE form = ? AND axis = ? AND scale = ? "
        "AND (exponent_first, range_last) >= (?, ?) ORDER BY exponent_first, range_last",
        block.form, block.range.axis, scale, starts.first, range.first);
    while (!jump && rows.size() < limit && query.next()) {
      const auto span = query.get<Interval<u64>>();
      const auto row_range = query.get<Interval<u256>>();
      const bool past = row_range.first > range.last;
      if (span.first > starts.last || (past && span.first == starts.last)) return;
      if (past || row_range.last < range.first) {
        starts.first = span.first + (past ? 1 : 0);
        jump = true;
      } else if (span.last >= block.exponents.span.first) {
        Coverage& row = rows.emplace_back();
        query.read(row.id, row.source, row.block);
      }
    }
  }
}

void collect_on_axis(Connection& db, const Block& block, size_t limit,
                     std::vector<Coverage>& rows) {
  for_each_scale(db, block, block.range.axis, [&](int scale, Interval<u64> starts) {
    collect_at_scale(db, block, scale, starts, limit, rows);
  });
}

std::vector<Coverage> rows_on_axis(Connection& db, const Block& block) {
  std::vector<Coverage> rows;
  collect_on_axis(db, block, SIZE_MAX, rows);
  return rows;
}

void insert_row(Connection& db, const Block& block, Source source) {
  const RowSummary summary = summary_of(block);
  db.run(
      "INSERT INTO ledger (scale, imported, listed_count, bits_low, bits_high, {block}) "
      "VALUES (?, ?, ?, ?, ?, {block?})",
      summary.scale, source, summary.listed_count, summary.bits_low, summary.bits_high, block);
}

void delete_row(Connection& db, i64 id) { db.run("DELETE FROM ledger WHERE id = ?", id); }

// Requires that the block overlaps no row.
void insert_merged(Connection& db, Block block, Source source) {
  for (bool merged = true; merged;) {
    merged = false;
    const auto [first, last] = block.range.span;
    const Block around{{with_neighbours(block)},
                       {block.range.axis, {first - (first > 0), last + (last < kMaxU256)}},
                       block.form};
    for (const Coverage& row : rows_on_axis(db, around)) {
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
    for (const Block& rest : subtract(row.block, block)) insert_row(db, rest, source);
  }
}

std::vector<Block> one_by_one(const Block& block) {
  std::vector<Block> singles;
  for (const u64 exponent : list_exponents(block)) {
    singles.push_back(with_exponents(block, Exponents::one(exponent)));
  }
  return singles;
}

// Many short rows with one range, as an import leaves them, become one list. Subtracted one at a
// time, they would shatter a sweep into single exponents.
std::vector<Block> gather_short_rows(const Block& block, const std::vector<Coverage>& rows) {
  constexpr size_t kFewRows = 8;
  std::vector<Block> blocks;
  std::map<std::tuple<u256, u256, Range::Axis>, std::vector<u64>> lists;
  for (const Coverage& row : rows) {
    const Exponents& exponents = row.block.exponents;
    const Range& range = row.block.range;
    if (rows.size() <= kFewRows || is_single(block) ||
        exponents.span.last - exponents.span.first > kMaxGatheredSpan) {
      blocks.push_back(row.block);
      continue;
    }
    std::vector<u64>& list = lists[{range.span.first, range.span.last, range.axis}];
    const auto more =
        is_single(row.block) ? std::vector{exponents.span.first} : list_exponents(row.block);
    list.insert(list.end(), more.begin(), more.end());
  }
  for (auto& [key, list] : lists) {
    std::ranges::sort(list);
    const auto [first, last, axis] = key;
    blocks.push_back({Exponents::list(std::move(list)), {axis, {first, last}}, block.form});
  }
  return blocks;
}

void subtract_from_all(std::vector<Block>& gaps, const Block& covered) {
  std::vector<Block> left;
  for (Block& gap : gaps) {
    if (intersect(gap.exponents.span, covered.exponents.span)) {
      std::ranges::move(subtract(gap, covered), std::back_inserter(left));
    } else {
      left.push_back(std::move(gap));
    }
  }
  gaps = std::move(left);
}

}  // namespace

RowSummary summary_of(const Block& block) {
  const Interval<u64> span = block.exponents.span;
  const auto [low, high] = depth_in_bits(block);
  return {bit_length(span.last - span.first), block.exponents.listed.size(), low, high};
}

void add_coverage(Connection& db, const Block& block, Source source) {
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
  for (Block& gap : subtract_coverage(block, rows)) insert_merged(db, std::move(gap), source);
}

void remove_coverage(Connection& db, const Block& block, Source source) {
  carve(db, rows_on_axis(db, block), block, source);
}

std::vector<Coverage> coverage_near(Connection& db, const Block& block, size_t limit) {
  std::vector<Coverage> rows;
  for (const Range::Axis axis : kBothAxes) {
    if (const auto range = outer_range(block.range, axis, block.exponents.span, block.form)) {
      collect_on_axis(db, {{block.exponents.span}, *range, block.form}, limit, rows);
    }
  }
  return rows;
}

std::vector<Block> subtract_coverage(const Block& block, const std::vector<Coverage>& rows) {
  std::vector<Block> gaps{block};
  std::vector<Block> on_other_axis;
  for (Block& covered : gather_short_rows(block, rows)) {
    if (covered.range.axis == block.range.axis) {
      subtract_from_all(gaps, covered);
    } else {
      on_other_axis.push_back(std::move(covered));
    }
  }
  if (on_other_axis.empty()) return gaps;

  std::vector<Block> steps;
  for (const Block& gap : gaps) {
    std::vector<Block> left{gap};
    for (const Block& covered : on_other_axis) subtract_from_all(left, covered);
    if (!left.empty() && !is_single(gap) && exponent_count(gap) <= kMaxStaircaseSteps) {
      left = one_by_one(gap);
      for (const Block& covered : on_other_axis) subtract_from_all(left, covered);
    }
    std::ranges::move(left, std::back_inserter(steps));
  }
  return steps;
}

bool few_rows_near(Connection& db, const Block& block, i64 limit) {
  i64 count = 0;
  for (const Range::Axis axis : kBothAxes) {
    for_each_scale(db, block, axis, [&](int scale, Interval<u64> starts) {
      count += db.find<i64>(
                     "SELECT count(*) FROM (SELECT 1 FROM ledger WHERE form = ? AND axis = ? "
                     "AND scale = ? AND exponent_first BETWEEN ? AND ? LIMIT ?)",
                     block.form, axis, scale, starts, limit + 1)
                   .value_or(0);
    });
  }
  return count <= limit;
}

}  // namespace bydiv
