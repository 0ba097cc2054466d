#include "coordinator/queries/coverage.h"

#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/queries/depth_and_gaps.h"
#include "coordinator/queries/paging.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

constexpr i64 kLedgerRowsPerPage = 4000;
constexpr size_t kRunsPerPage = 8000;

struct CoveredRun {
  Interval<u64> exponents;
  Profile profile;
};

// Walks up the exponents, keeping the rows whose spans hold the current one.
class LedgerWalk {
 public:
  explicit LedgerWalk(std::vector<Coverage> rows) : ahead_(std::move(rows)) {
    std::ranges::sort(ahead_, std::greater(),
                      [](const Coverage& row) { return row.block.exponents.span.first; });
  }

  // What covers `exponent`, and how far above it nothing changes.
  CoveredRun step_to(u64 exponent) {
    while (!ahead_.empty() && ahead_.back().block.exponents.span.first <= exponent) {
      open_.push_back(std::move(ahead_.back()));
      ahead_.pop_back();
    }
    std::erase_if(open_,
                  [&](const Coverage& row) { return row.block.exponents.span.last < exponent; });

    u64 last = ahead_.empty() ? kMaxU64 : ahead_.back().block.exponents.span.first - 1;
    std::vector<CoveredRange> ranges;
    for (const Coverage& row : open_) {
      const auto& [span, selection, list] = row.block.exponents;
      const auto next = std::ranges::lower_bound(list, exponent);
      const bool listed = next != list.end() && *next == exponent;
      last = std::min(last, listed ? exponent : next != list.end() ? *next - 1 : span.last);
      if (listed == (selection == Exponents::Selection::kOnlyListed)) {
        ranges.push_back({row.block.range, row.source});
      }
    }
    return {{exponent, last}, make_profile(std::move(ranges))};
  }

 private:
  std::vector<Coverage> ahead_;  // descending
  std::vector<Coverage> open_;
};

// Cuts the block down to a first part whose ledger rows fit in a page.
Block page_window(Connection& db, Block block) {
  Interval<u64>& span = block.exponents.span;
  while (span.first < span.last && !few_rows_near(db, block, kLedgerRowsPerPage)) {
    span.last = span.first + (span.last - span.first) / 2;
  }
  return block;
}

// Returns the last exponent that was dealt with.
u64 collect_runs(LedgerWalk& walk, const Block& window, std::vector<CoveredRun>& runs) {
  std::optional<Block> rest = tidy(window);
  while (rest) {
    if (runs.size() == kRunsPerPage) return rest->exponents.span.first - 1;
    CoveredRun run = walk.step_to(rest->exponents.span.first);
    Halves halves = split_after(*rest, Cut::kExponents,
                                std::min(run.exponents.last, rest->exponents.span.last));
    run.exponents = halves.head.value().exponents.span;
    rest = std::move(halves.tail);
    if (!runs.empty() && runs.back().profile == run.profile) {
      runs.back().exponents.last = run.exponents.last;
    } else {
      runs.push_back(std::move(run));
    }
  }
  return window.exponents.span.last;
}

u64 collect_listed(LedgerWalk& walk, const Block& window, const Exponents& wanted,
                   std::vector<CoveredRun>& runs) {
  const auto [first, last] = window.exponents.span;
  for (auto p = std::ranges::lower_bound(wanted.listed, first); p != wanted.listed.end(); ++p) {
    if (*p > last || runs.size() == kRunsPerPage) return *p - 1;
    runs.push_back({{*p, *p}, walk.step_to(*p).profile});
  }
  return wanted.span.last;
}

}  // namespace

void list_coverage(Connection& db, const v1::ListCoverageRequest& request,
                   v1::ListCoverageResponse& page) {
  const Exponents wanted = from_proto(request.exponents());
  const Form form = form_of(request);
  const auto target =
      request.has_target() ? std::optional(from_proto(request.target())) : std::nullopt;
  const Interval<u64> rest = span_of_page(wanted, request.page_token());
  const Block window =
      page_window(db, {{rest}, Range::bits(0, form.has_k() ? kMaxDivisorBits : 64), form});
  LedgerWalk walk(coverage_near(db, window));
  std::vector<CoveredRun> runs;
  const u64 through = wanted.selection == Exponents::Selection::kOnlyListed
                          ? collect_listed(walk, window, wanted, runs)
                          : collect_runs(walk, window, runs);
  if (through < rest.last) page.set_next_page_token(to_decimal(through + 1));

  for (const auto& [exponents, profile] : runs) {
    v1::CoverageRun& run = *page.add_runs();
    run.set_exponent_first(exponents.first);
    run.set_exponent_last(exponents.last);
    describe_profile(profile, exponents, form, target, run);
    run.set_factor_count(
        db.find<u64>(
              "SELECT count(*) FROM factor WHERE exponent BETWEEN ? AND ? AND form BETWEEN ? AND ?",
              exponents, stored_forms(form))
            .value_or(0));
  }
}

}  // namespace bydiv
