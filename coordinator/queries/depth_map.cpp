#include "coordinator/queries/depth_map.h"

#include <array>
#include <cmath>

#include "common/cost.h"
#include "coordinator/ledger/ledger.h"
#include "proto/bydiv/v1/results.pb.h"

namespace bydiv {
namespace {

constexpr int kMapColumns = 96;
constexpr int kMapLevels = 128;

// Beyond this ratio of its ends, equal widths would crowd the low exponents into one column.
constexpr u64 kLogarithmicRatio = 50;

using LevelCounts = std::array<double, kMapLevels>;

struct MapColumn {
  Interval<u64> span;
  LevelCounts searched = {};
  LevelCounts imported = {};
};

std::vector<MapColumn> map_columns(Interval<u64> view) {
  const bool logarithmic = view.last / view.first >= kLogarithmicRatio;
  const double ratio = static_cast<double>(view.last) / static_cast<double>(view.first);
  std::vector<MapColumn> columns;
  u128 first = view.first;
  for (int i = 1; i <= kMapColumns; ++i) {
    u128 end = view.first + (u128{view.last} - view.first + 1) * i / kMapColumns;
    if (logarithmic && i < kMapColumns) {
      end = static_cast<u128>(static_cast<double>(view.first) *
                              std::pow(ratio, 1.0 * i / kMapColumns));
    }
    if (end > first) columns.push_back({{static_cast<u64>(first), static_cast<u64>(end - 1)}});
    first = std::max(first, end);
  }
  return columns;
}

double exponents_in(Interval<u64> span, Form form) {
  return std::max(1.0, exponent_count({{span}, {}, form}));
}

// The exponents of the row that lie in `part` of its span.
double row_exponents(const Block& row, Interval<u64> part) {
  const std::vector<u64>& list = row.exponents.listed;
  const auto listed = static_cast<double>(std::ranges::upper_bound(list, part.last) -
                                          std::ranges::lower_bound(list, part.first));
  if (row.exponents.selection == Exponents::Selection::kOnlyListed) return listed;
  if (row.exponents.span.first == row.exponents.span.last) return 1;
  return std::max(0.0, exponents_in(part, row.form) - listed);
}

void paint_row(const Block& row, Source source, std::vector<MapColumn>& columns) {
  auto column = std::ranges::lower_bound(columns, row.exponents.span.first, {},
                                         [](const MapColumn& c) { return c.span.last; });
  for (; column != columns.end(); ++column) {
    const auto part = intersect(column->span, row.exponents.span);
    if (!part) return;
    const double count = row_exponents(row, *part);
    const auto [first, last] = divisor_hull({Exponents::one(part->first), row.range});
    const double low = std::log2(std::max(1.0, static_cast<double>(first)));
    const double high = std::log2(static_cast<double>(last) + 1);
    LevelCounts& counts = source == Source::kImported ? column->imported : column->searched;
    for (int level = static_cast<int>(low); level < std::min<double>(high, kMapLevels); ++level) {
      counts[level] += count * (std::min(high, level + 1.0) - std::max<double>(low, level));
    }
  }
}

template <class Field>
void copy_levels(const LevelCounts& counts, Field& field) {
  const auto end = std::find_if(counts.rbegin(), counts.rend(), [](double n) { return n > 0; });
  std::for_each(counts.begin(), end.base(), [&](double n) { field.Add(static_cast<float>(n)); });
}

}  // namespace

void map_depth(Connection& db, const v1::GetDepthMapRequest& request,
               v1::GetDepthMapResponse& map) {
  const Form form =
      db.exists("SELECT 1 FROM ledger WHERE form = 0") ? Form::kMersenne : Form::kComposite;
  Interval<u64> view{std::max<u64>(request.first(), 2), request.last()};
  if (!request.has_first() || !request.has_last()) {
    Query ends = db.query(
        "SELECT coalesce(min(exponent_first), 2), coalesce(max(exponent_last), 2) FROM ledger "
        "WHERE +form = ?",
        form);
    ends.next();
    const auto all = ends.get<Interval<u64>>();
    view = {request.has_first() ? view.first : all.first,
            request.has_last() ? view.last : all.last};
  }
  if (view.first > view.last) throw InputError("the map's first exponent is above its last");

  std::vector<MapColumn> columns = map_columns(view);
  Query rows = db.query(
      "SELECT imported, {block} FROM ledger "
      "WHERE +form = ? AND exponent_last >= ? AND exponent_first <= ?",
      form, view);
  while (rows.next()) {
    const auto source = rows.get<Source>();
    paint_row(rows.get<Block>(), source, columns);
  }
  for (const MapColumn& column : columns) {
    v1::GetDepthMapResponse::Column& out = *map.add_columns();
    out.set_first(column.span.first);
    out.set_last(column.span.last);
    out.set_exponents(static_cast<float>(exponents_in(column.span, form)));
    copy_levels(column.searched, *out.mutable_searched());
    copy_levels(column.imported, *out.mutable_imported());
  }
}

}  // namespace bydiv
