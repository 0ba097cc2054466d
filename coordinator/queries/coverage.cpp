#include "coordinator/queries/coverage.h"

#include <fmt/format.h>

#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/windows.h"
#include "coordinator/queries/depth_and_gaps.h"
#include "coordinator/queries/paging.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

constexpr WindowSize kCoverageWindow{1 << 13};
constexpr int kWindowsPerPage = 16;
constexpr size_t kRunsPerPage = 8000;

struct CoveredRun {
  Interval<u64> exponents;
  Profile profile;
};

// Gathers the runs of one page, in ascending order.
class RunCollector {
 public:
  // With `join`, neighbours of equal coverage share a run. It is off for a list of exponents.
  explicit RunCollector(bool join) : join_(join) {}

  [[nodiscard]] const std::vector<CoveredRun>& runs() const { return runs_; }
  [[nodiscard]] bool full() const { return runs_.size() >= kRunsPerPage; }

  // Returns the last exponent that it has dealt with.
  u64 add(const Block& window, const Census& census) {
    auto band = census.bands.begin();
    u64 next = window.exponents.span.first;
    const auto add_bands_through = [&](u64 last) {
      for (; band != census.bands.end(); ++band) {
        const auto span = intersect(band->span, {next, last});
        const auto run = span ? tidy(with_exponents(window, {*span})) : std::nullopt;
        if (run) add_run(run->exponents.span, census.profiles[band->profile]);
        if (band->span.last > last) return;
      }
    };
    for (size_t i = 0; i < census.named.size(); ++i) {
      const u64 exponent = census.named[i];
      add_bands_through(exponent - 1);
      add_run({exponent, exponent}, census.profiles[census.profile_of_named[i]]);
      if (full() || exponent == window.exponents.span.last) return exponent;
      next = exponent + 1;
    }
    add_bands_through(window.exponents.span.last);
    return window.exponents.span.last;
  }

 private:
  void add_run(Interval<u64> exponents, const Profile& profile) {
    if (join_ && !runs_.empty() && runs_.back().profile == profile) {
      runs_.back().exponents.last = exponents.last;
    } else {
      runs_.push_back({exponents, profile});
    }
  }

  bool join_;
  std::vector<CoveredRun> runs_;
};

}  // namespace

void list_coverage(Connection& db, const v1::ListCoverageRequest& request,
                   v1::ListCoverageResponse& page) {
  const Exponents wanted = from_proto(request.exponents());
  const Form form = form_of(request);
  const auto target =
      request.has_target() ? std::optional(from_proto(request.target())) : std::nullopt;
  std::optional<Block> rest = block_of_page(wanted, form, request.page_token());
  RunCollector collector(!is_list(wanted));
  for (int windows = 0; rest && windows < kWindowsPerPage && !collector.full(); ++windows) {
    const Block window = split_off_window(db, *rest, kCoverageWindow).head.value();
    const u64 through = collector.add(window, take_census(window, coverage_of(db, window)));
    rest = split_after(*rest, Cut::kExponents, through).tail;
  }
  if (rest) page.set_next_page_token(fmt::to_string(rest->exponents.span.first));

  for (const auto& [exponents, profile] : collector.runs()) {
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

void cut_to_128_bits(v1::ListCoverageResponse& page) {
  for (v1::CoverageRun& run : *page.mutable_runs()) {
    google::protobuf::RepeatedPtrField<v1::Stretch> all;
    all.Swap(run.mutable_stretches());
    for (v1::Stretch& stretch : all) {
      const auto narrow_part = intersect(from_proto(stretch.range()), {0, kMaxU128});
      if (!narrow_part) continue;
      stretch.clear_range();
      to_proto(*narrow_part, stretch.mutable_range());
      *run.add_stretches() = std::move(stretch);
    }
  }
}

}  // namespace bydiv
