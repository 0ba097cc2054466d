#include "coordinator/queries/searched.h"

#include <algorithm>
#include <bitset>
#include <map>

#include "coordinator/queries/assignment_table.h"
#include "coordinator/queries/coverage.h"
#include "coordinator/queries/factor_list.h"
#include "coordinator/queries/paging.h"
#include "coordinator/queries/result_units.h"
#include "proto/bydiv/v1/export.pb.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

// A page spans this many integers, or more where few of them are searched.
constexpr u64 kSearchedPageSpan = 1 << 18;

// Entry b stands for 2^b <= q < 2^(b + 1).
using Levels = std::bitset<kMaxDivisorBits>;

Levels levels_between(int low, int high) {
  return low >= high ? Levels() : ~Levels() >> (kMaxDivisorBits - (high - low)) << low;
}

std::vector<Range> searched_ranges(const v1::CoverageRun& run) {
  std::vector<Range> ranges;
  for (const auto& covered : run.stretches()) {
    if (covered.kind() != v1::Stretch::KIND_SEARCHED) continue;
    ranges.push_back({covered.axis() == v1::Block::AXIS_K ? Range::Axis::kK : Range::Axis::kDivisor,
                      from_proto(covered.range())});
  }
  return ranges;
}

// The levels that the ranges reach into, and of which they hold every k. None if they hold no k.
Levels whole_levels(const std::vector<Range>& ranges, u64 exponent, Form form) {
  Levels reached;
  std::vector<Interval<u256>> spans;
  for (const Range& range : ranges) {
    const auto k = k_interval(range, exponent, form);
    if (k) spans.push_back(*k);
    if (!k && range.axis == Range::Axis::kK) continue;
    const Interval<u256> q =
        range.axis == Range::Axis::kDivisor
            ? range.span
            : Interval<u256>{form.divisor(k->first, exponent), form.divisor(k->last, exponent)};
    reached |= levels_between(std::max(bit_length(q.first) - 1, 0), bit_length(q.last));
  }
  std::ranges::sort(spans, {}, &Interval<u256>::first);
  Levels whole;
  for (auto span = spans.begin(); span != spans.end();) {
    Interval<u256> k = *span;
    while (++span != spans.end() && span->first <= k.last + 1)
      k.last = std::max(k.last, span->last);
    // The whole levels are those between the nearest unsearched candidates on either side.
    const u256 above = form.divisor(k.last + 1, exponent);
    whole |= levels_between(k.first == 1 ? 1 : bit_length(form.divisor(k.first - 1, exponent)),
                            above == kMaxU256 ? kMaxDivisorBits : bit_length(above) - 1);
  }
  return whole & reached;
}

struct KnownFactor {
  u256 divisor;
  bool imported = false;      // and not found here
  bool in_an_import = false;  // whether or not it was found here first
  double found_at = 0;
};

struct ExponentRecord {
  Levels levels;
  std::vector<KnownFactor> factors;  // ascending
};

// Reads what is on record for the exponents of one page.
class SearchedPage {
 public:
  SearchedPage(Connection& db, const v1::ListSearchedRequest& request)
      : db_(db),
        form_(from_proto(request.form()).family()),
        wanted_(from_proto(request.exponents())),
        span_(span_of_page(wanted_, request.page_token())) {
    read_levels();
    read_factors();
    records_.erase(records_.upper_bound(span_.last), records_.end());
    leave_out_work_lines();
  }

  void write(v1::ListSearchedResponse& page) {
    for (const auto& [exponent, record] : records_) add_results(exponent, record, page);
    set_finishing_times(page);
    if (span_.last < wanted_.span.last) page.set_next_page_token(std::to_string(span_.last + 1));
  }

 private:
  // Asks one of the paged queries about the span, which shrinks to what its answer covers.
  template <class Request, class Response>
  Response ask(void (*query)(Connection&, const Request&, Response&)) {
    Request request;
    const bool listed = wanted_.selection == Exponents::Selection::kOnlyListed;
    to_proto(listed ? wanted_ : Exponents{span_}, request.mutable_exponents());
    request.set_form(to_proto(form_));
    request.set_page_token(std::to_string(span_.first));
    Response response;
    query(db_, request, response);
    if (!response.next_page_token().empty()) {
      span_.last =
          std::min(span_.last, span_of_page(wanted_, response.next_page_token()).first - 1);
    }
    return response;
  }

  // The coverage at the start of the span. Listing a run counts all its factors, which is slow for
  // a wide one. So this asks about a narrow span, and widens it until something in it is searched.
  v1::ListCoverageResponse first_runs() {
    if (wanted_.selection == Exponents::Selection::kOnlyListed) return ask(list_coverage);
    const u64 room = span_.last - span_.first;
    for (u128 width = kSearchedPageSpan;; width *= 16) {
      const u64 last = span_.last = span_.first + static_cast<u64>(std::min<u128>(width, room));
      v1::ListCoverageResponse page = ask(list_coverage);
      const auto searched = std::ranges::count_if(
          page.runs(), [](const auto& run) { return !searched_ranges(run).empty(); });
      if (searched > 0 || span_.last < last || width >= room) return page;
    }
  }

  void read_levels() {
    const v1::ListCoverageResponse page = first_runs();
    u64 room = kSearchedPageSpan;
    for (const v1::CoverageRun& run : page.runs()) {
      const std::vector<Range> ranges = searched_ranges(run);
      if (ranges.empty()) continue;
      const u64 width = std::min(run.exponent_last() - run.exponent_first(), room);
      const Interval<u64> part{run.exponent_first(), run.exponent_first() + width};
      for (const u64 exponent : list_exponents({{part}, ranges.front(), form_})) {
        records_[exponent].levels = whole_levels(ranges, exponent, form_);
      }
      if ((room -= width) == 0) {
        span_.last = part.last;
        return;
      }
    }
  }

  void read_factors() {
    const v1::ListFactorsResponse page = ask(list_factors);
    for (const v1::Factor& factor : page.factors()) {
      if (factor.bits() > kMaxDivisorBits || factor.k().empty()) continue;
      const u64 exponent = factor.exponent();
      if (!records_.contains(exponent) && !(factor.has_job() && form_.takes_exponent(exponent))) {
        continue;
      }
      records_[exponent].factors.push_back({parse_number(factor.factor(), "factor"),
                                            !factor.has_job(), factor.imported(),
                                            factor.found_at()});
    }
  }

  // A work line's own result reports its levels and its factors.
  void leave_out_work_lines() {
    for (const AssignedLine& line : assigned_lines(db_, form_, span_)) {
      const auto record = records_.find(line.work.exponent);
      if (record == records_.end()) continue;
      record->second.levels &= ~levels_between(line.work.bit_lo, line.work.bit_hi);
      std::erase_if(record->second.factors, [&](const KnownFactor& factor) {
        return std::ranges::binary_search(line.factors, factor.divisor);
      });
    }
  }

  void add_results(u64 exponent, const ExponentRecord& record,
                   v1::ListSearchedResponse& page) const {
    Levels open = record.levels;
    for (const KnownFactor& factor : record.factors) {
      if (!factor.imported) open.set(bit_length(factor.divisor) - 1);
    }
    for (int low = 0, high = 1; open.any(); low = high++) {
      if (!open[low]) continue;
      const bool whole = record.levels[low];
      while (whole && high < kMaxDivisorBits && record.levels[high]) ++high;
      open &= ~levels_between(low, high);
      if (!k_interval(Range::bits(low, high), exponent, form_)) continue;
      v1::SearchedResult& result = *page.add_results();
      result.set_exponent(exponent);
      result.set_bit_lo(low);
      result.set_bit_hi(high);
      result.set_range_complete(whole);
      for (const KnownFactor& factor : record.factors) {
        const int bits = bit_length(factor.divisor);
        if (bits <= low || bits > high || (factor.imported && !whole)) continue;
        to_proto(factor.divisor, result.add_factors());
        if (factor.in_an_import) to_proto(factor.divisor, result.add_imported_factors());
        if (!factor.imported)
          result.set_finished_at(std::max(result.finished_at(), factor.found_at));
      }
    }
  }

  // Whole levels were finished with the last of their units. Levels that are too high to hold a
  // factor have no unit, and neither has a unit that is still under way. They take the time of the
  // first job, which does not change from one export to the next.
  void set_finishing_times(v1::ListSearchedResponse& page) {
    ResultRanges whole{form_};
    std::vector<v1::SearchedResult*> results;
    for (v1::SearchedResult& result : *page.mutable_results()) {
      if (!result.range_complete()) continue;
      whole.entries.push_back({result.exponent(), static_cast<u32>(whole.ranges.size())});
      whole.ranges.push_back(
          Range::bits(static_cast<int>(result.bit_lo()), static_cast<int>(result.bit_hi())));
      results.push_back(&result);
    }
    for_each_unit_behind(db_, whole, [&](const Unit&, Seconds time, std::span<const size_t> met) {
      for (const size_t entry : met) {
        results[entry]->set_finished_at(std::max(results[entry]->finished_at(), time.count()));
      }
    });
    const auto start = db_.find<double>("SELECT submitted_at FROM job ORDER BY id LIMIT 1");
    for (v1::SearchedResult* result : results) {
      if (result->finished_at() == 0) result->set_finished_at(start.value_or(0));
    }
  }

  Connection& db_;
  const Form form_;
  const Exponents wanted_;
  Interval<u64> span_;
  std::map<u64, ExponentRecord> records_;
};

}  // namespace

void list_searched(Connection& db, const v1::ListSearchedRequest& request,
                   v1::ListSearchedResponse& page) {
  SearchedPage(db, request).write(page);
}

}  // namespace bydiv
