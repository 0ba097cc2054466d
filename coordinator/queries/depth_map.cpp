#include "coordinator/queries/depth_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "common/cost.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/ledger.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

using MapBands = google::protobuf::RepeatedPtrField<v1::GetDepthMapResponse::Band>;

constexpr u32 kUsualMapColumns = 96;
constexpr u32 kMostMapColumns = 1000;
// Beyond this ratio of its ends, equal widths would crowd the low exponents into one column.
constexpr u64 kLogarithmicRatio = 50;
// The exponents of a column up to this wide are counted one by one. A wider one holds hundreds of
// primes, and an estimate is good to a few percent.
constexpr u64 kWidestCountedColumn = 1 << 14;
constexpr double kStepsInABit = 100;

std::vector<Interval<u64>> column_spans(Interval<u64> view, u32 count) {
  const bool logarithmic = view.last / view.first >= kLogarithmicRatio;
  const double ratio = static_cast<double>(view.last) / static_cast<double>(view.first);
  std::vector<Interval<u64>> spans;
  u128 first = view.first;
  for (u32 i = 1; i <= count; ++i) {
    u128 end = view.first + (u128{view.last} - view.first + 1) * i / count;
    if (logarithmic && i < count) {
      end = static_cast<u128>(static_cast<double>(view.first) * std::pow(ratio, 1.0 * i / count));
    }
    if (end > first) spans.push_back({static_cast<u64>(first), static_cast<u64>(end - 1)});
    first = std::max(first, end);
  }
  return spans;
}

double count_within(const std::vector<u64>& ascending, Interval<u64> span) {
  return static_cast<double>(std::ranges::upper_bound(ascending, span.last) -
                             std::ranges::lower_bound(ascending, span.first));
}

// How many exponents are covered at each height, from the ledger rows of one source.
class CoverCounts {
 public:
  void add(const Block& row, Interval<double> bits, double exponents) {
    const int low = static_cast<int>(std::ceil(bits.first * kStepsInABit));
    const int high = static_cast<int>(std::floor(bits.last * kStepsInABit));
    if (low >= high || exponents <= 0) return;
    const Layer layer{row.form.kind(), row.range.axis};
    changes_[low][layer] += exponents;
    changes_[high][layer] -= exponents;
  }

  void write(MapBands& bands) const {
    std::map<Layer, double> counts;
    int low = 0;
    double covered = 0;
    for (const auto& [step, changes] : changes_) {
      for (const auto& [layer, change] : changes) counts[layer] += change;
      double next = 0;
      for (const auto& [layer, count] : counts) next = std::max(next, std::round(count));
      if (next == covered) continue;
      if (covered > 0) {
        auto& band = *bands.Add();
        band.set_bits_low(low / kStepsInABit);
        band.set_bits_high(step / kStepsInABit);
        band.set_exponents(static_cast<float>(covered));
      }
      low = step;
      covered = next;
    }
  }

 private:
  // Rows of one form and axis never overlap, so their counts add up. Rows of two layers may cover
  // the same exponent, so only the fullest layer counts: the map never shows more than was done.
  using Layer = std::pair<Form::Kind, Range::Axis>;

  std::map<int, std::map<Layer, double>> changes_;  // by height, in steps
};

// Entry b is the mean count from 2^b to 2^(b + 1).
void sum_by_level(const MapBands& bands, google::protobuf::RepeatedField<float>& levels) {
  for (const auto& band : bands) {
    levels.Resize(static_cast<int>(std::ceil(band.bits_high())), 0);
    for (int b = static_cast<int>(band.bits_low()); b < levels.size(); ++b) {
      const double height =
          std::min(band.bits_high(), b + 1.0) - std::max(band.bits_low(), 1.0 * b);
      levels[b] += band.exponents() * static_cast<float>(height);
    }
  }
}

class MapColumn {
 public:
  MapColumn(Interval<u64> span, Form form) : span_(span), form_(form) {
    if (is_counted() && form.prime_exponents()) primes_ = list_exponents({{span}, {}, form});
  }

  [[nodiscard]] Interval<u64> span() const { return span_; }

  // The row must reach into the column.
  void paint(const Block& row, Source source) {
    const Interval<u64> part = intersect(span_, row.exponents.span).value_or(span_);
    const double listed = count_within(row.exponents.listed, part);
    const double exponents = row.exponents.selection == Exponents::Selection::kOnlyListed
                                 ? listed
                                 : exponents_in(part, row.form) - listed;
    (source == Source::kImported ? imported_ : searched_)
        .add(row, depth_in_bits(with_exponents(row, {part})), exponents);
    if (row.form == Form::kComposite) form_ = row.form;
  }

  void write(v1::GetDepthMapResponse::Column& column) const {
    column.set_first(span_.first);
    column.set_last(span_.last);
    column.set_exponents(static_cast<float>(exponents_in(span_, form_)));
    column.set_exact(is_counted());
    searched_.write(*column.mutable_searched_bands());
    imported_.write(*column.mutable_imported_bands());
    sum_by_level(column.searched_bands(), *column.mutable_searched());
    sum_by_level(column.imported_bands(), *column.mutable_imported());
  }

 private:
  [[nodiscard]] bool is_counted() const { return span_.last - span_.first < kWidestCountedColumn; }

  [[nodiscard]] double exponents_in(Interval<u64> part, Form form) const {
    if (!form.prime_exponents()) return static_cast<double>(part.last - part.first) + 1;
    if (is_counted()) return count_within(primes_, part);
    // A part of a wide column holds an exponent, since every row begins and ends at one.
    return part.first == part.last ? 1 : std::max(1.0, exponent_count({{part}, {}, form}));
  }

  Interval<u64> span_;
  Form form_;
  std::vector<u64> primes_;
  CoverCounts searched_;
  CoverCounts imported_;
};

// Composite jobs are shown with the other Mersenne numbers.
Interval<Form> shown_with(Form form) {
  return stored_forms(form == Form::kMersenne ? Form::kComposite : form);
}

// Lists the forms that the ledger holds, and returns the one to show.
Form choose_form(Connection& db, const v1::GetDepthMapRequest& request,
                 v1::GetDepthMapResponse& map) {
  for (int kind = 0; kind < Form::kKinds; ++kind) {
    const Form form = static_cast<Form::Kind>(kind);
    if (form == form.family() &&
        db.exists("SELECT 1 FROM ledger WHERE form BETWEEN ? AND ?", shown_with(form))) {
      map.add_forms(to_proto(form));
    }
  }
  const Form form =
      from_proto(request.has_form() || map.forms().empty() ? request.form() : map.forms(0))
          .family();
  map.set_form(to_proto(form));
  return form;
}

Interval<u64> view_of(Connection& db, const v1::GetDepthMapRequest& request, Form form) {
  Interval<u64> view{std::max<u64>(request.first(), 2), request.last()};
  if (!request.has_first() || !request.has_last()) {
    Query ends = db.query(
        "SELECT coalesce(min(exponent_first), 2), coalesce(max(exponent_last), 2) FROM ledger "
        "WHERE +form BETWEEN ? AND ?",
        shown_with(form));
    ends.next();
    const auto all = ends.get<Interval<u64>>();
    view = {request.has_first() ? view.first : all.first,
            request.has_last() ? view.last : all.last};
  }
  if (view.first > view.last) throw InputError("the map's first exponent is above its last");
  return view;
}

}  // namespace

void map_depth(Connection& db, const v1::GetDepthMapRequest& request,
               v1::GetDepthMapResponse& map) {
  const u32 count = request.has_columns() ? request.columns() : kUsualMapColumns;
  if (count < 1 || count > kMostMapColumns) {
    throw InputError(fmt::format("a map has 1 to {} columns", kMostMapColumns));
  }
  const Form form = choose_form(db, request, map);
  const Interval<u64> view = view_of(db, request, form);
  std::vector<MapColumn> columns;
  for (const Interval<u64> span : column_spans(view, count)) columns.emplace_back(span, form);

  Query rows = db.query(
      "SELECT imported, {block} FROM ledger "
      "WHERE +form BETWEEN ? AND ? AND exponent_last >= ? AND exponent_first <= ?",
      shown_with(form), view);
  while (rows.next()) {
    const auto source = rows.get<Source>();
    const auto row = rows.get<Block>();
    const auto [first, last] = row.exponents.span;
    for (auto column = std::ranges::lower_bound(columns, first, {},
                                                [](const MapColumn& c) { return c.span().last; });
         column != columns.end() && column->span().first <= last; ++column) {
      column->paint(row, source);
    }
  }
  for (const MapColumn& column : columns) column.write(*map.add_columns());
}

}  // namespace bydiv
