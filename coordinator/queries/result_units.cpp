#include "coordinator/queries/result_units.h"

#include <algorithm>

namespace bydiv {
namespace {

bool ranges_meet(const Range& a, const Range& b, u64 exponent, Form form) {
  if (a.axis == b.axis) return intersect(a.span, b.span).has_value();
  const auto a_k = k_interval(a, exponent, form);
  const auto b_k = k_interval(b, exponent, form);
  return a_k && b_k && intersect(*a_k, *b_k);
}

}  // namespace

void for_each_unit_behind(Connection& db, const ResultRanges& results, const UnitVisitor& visit) {
  using Entry = ResultRanges::Entry;
  const std::vector<Entry>& entries = results.entries;
  if (entries.empty()) return;
  std::vector<size_t> met;
  for (Query rows = db.query("SELECT id, exponent_first, exponent_last, finished_at FROM unit "
                             "INDEXED BY unit_by_exponent "
                             "WHERE form = ? AND exponent_last >= ? AND exponent_first <= ?",
                             results.form, entries.front().exponent, entries.back().exponent);
       rows.next();) {
    const auto id = rows.get<i64>();
    const auto span = rows.get<Interval<u64>>();
    auto entry = std::ranges::lower_bound(entries, span.first, {}, &Entry::exponent);
    if (entry == entries.end() || entry->exponent > span.last) continue;

    const Unit unit = load_unit(db, id);
    const Block& block = unit.task.block;
    const std::vector<u64>& list = block.exponents.listed;
    const bool only_listed = block.exponents.selection == Exponents::Selection::kOnlyListed;
    auto next_listed = std::ranges::lower_bound(list, entry->exponent);
    met.clear();
    for (; entry != entries.end() && entry->exponent <= span.last; ++entry) {
      while (next_listed != list.end() && *next_listed < entry->exponent) ++next_listed;
      const bool listed = next_listed != list.end() && *next_listed == entry->exponent;
      if (listed == only_listed &&
          ranges_meet(block.range, results.ranges[entry->range], entry->exponent, results.form)) {
        met.push_back(entry - entries.begin());
      }
    }
    if (!met.empty()) visit(unit, rows.get<Seconds>(), met);
  }
}

}  // namespace bydiv
