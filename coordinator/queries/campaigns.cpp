#include "coordinator/queries/campaigns.h"

#include <fmt/format.h>

#include <cmath>

#include "common/gimps/depth.h"
#include "coordinator/jobs/jobs.h"
#include "coordinator/ledger/expected_factors.h"
#include "coordinator/ledger/factored.h"
#include "coordinator/ledger/level_counts.h"
#include "coordinator/ledger/windows.h"
#include "coordinator/queries/depth_and_gaps.h"
#include "coordinator/queries/paging.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

constexpr size_t kExponentsPerSurvivorPage = 1 << 16;
constexpr WindowSize kLevelsPage{1 << 16, 1 << 18};
// In a sampled answer, a part of up to this size is counted in full.
constexpr WindowSize kQuickWindow{1 << 12, 1 << 15};

Form checked_campaign_form(Form form) {
  if (form == Form::kMersenne || form == Form::kWagstaff) return form;
  throw InputError(
      "only Mersenne and Wagstaff numbers with prime exponents have survivors and levels");
}

Halves split_off_survivor_page(const Block& block) {
  const auto& [span, selection, listed] = block.exponents;
  if (is_list(block.exponents)) {
    return split_after(block, Cut::kExponents,
                       listed[std::min(listed.size(), kExponentsPerSurvivorPage) - 1]);
  }
  const double width = kExponentsPerSurvivorPage * std::log(static_cast<double>(span.first));
  return split_after(block, Cut::kExponents, u256{span.first} + static_cast<u64>(width));
}

// The exponents that a request for levels asks about: a job's, or the request's own. from() gives
// those from a page token on, and for a job only up to the end of one part.
class LevelSubject {
 public:
  LevelSubject(Connection& db, const v1::ListLevelsRequest& request) : db_(db) {
    if (request.has_job()) {
      job_ = load_job(db, static_cast<i64>(request.job()));
      exponents_.span = job_->spec.block.exponents.span;
    } else {
      exponents_ = from_proto(request.exponents());
    }
    form_ = checked_campaign_form(job_ ? job_->spec.block.form : from_proto(request.form()));
  }

  [[nodiscard]] std::optional<Block> from(const std::string& token) const {
    if (!job_) return block_of_page(exponents_, form_, token);
    const u64 first = span_of_page(exponents_, token).first;
    const auto part = job_part_from(db_, *job_, first);
    if (!part) return std::nullopt;
    return split_after({part->exponents, Range::bits(0, kMaxDivisorBits), form_}, Cut::kExponents,
                       first - 1)
        .tail;
  }

  // The token of what follows a block; empty if nothing does.
  [[nodiscard]] std::string token_after(const Block& block) const {
    const u64 last = block.exponents.span.last;
    const std::string token = fmt::to_string(last + 1);
    return last < exponents_.span.last && from(token) ? token : "";
  }

 private:
  Connection& db_;
  std::optional<Job> job_;
  Exponents exponents_;
  Form form_;
};

// The first parts are sampled finely, and the many later ones of a long list in one place each.
LevelCounts sample_levels(Connection& db, const LevelSubject& subject) {
  constexpr int kFinelySampledParts = 4;
  LevelCounts counts;
  std::optional<Block> part = subject.from("");
  for (int parts = 0; part; ++parts) {
    std::vector<Stratum> strata = strata_of(*part);
    if (parts >= kFinelySampledParts) {
      strata = {{*part, strata[strata.size() / 2].sample}};
    } else if (!split_off_window(db, *part, kQuickWindow).tail &&
               (!is_list(part->exponents) ||
                std::ssize(part->exponents.listed) <= kQuickWindow.rows)) {
      strata = {{*part, *part}};
    }
    for (const Stratum& stratum : strata) counts.add_sample(db, stratum);
    const std::string token = subject.token_after(*part);
    part = token.empty() ? std::nullopt : subject.from(token);
  }
  return counts;
}

}  // namespace

void list_survivors(Connection& db, const v1::ListSurvivorsRequest& request,
                    v1::ListSurvivorsResponse& page) {
  const Form form = checked_campaign_form(from_proto(request.form()));
  const auto rest = block_of_page(from_proto(request.exponents()), form, request.page_token());
  if (!rest) return;
  const auto [head, tail] = split_off_survivor_page(*rest);
  if (tail) page.set_next_page_token(fmt::to_string(tail->exponents.span.first));
  const Block all = with_exponents(*rest, Exponents::list(list_exponents(head.value())));
  const auto survivors = without_exponents(all, factored_exponents(db, all));
  if (!survivors) return;

  const Census census = take_census(*survivors, coverage_of(db, *survivors));
  for (size_t i = 0; i < census.named.size(); ++i) {
    const u64 exponent = census.named[i];
    const double depth = depth_of(census.profiles[census.profile_of_named[i]], exponent, form);
    if (request.has_bits() && depth >= request.bits()) continue;
    if (request.gimps_depth() && depth >= gimps_depth(exponent).bits) continue;
    page.add_exponents(exponent);
    page.add_depth_bits(depth);
  }
}

void list_levels(Connection& db, const v1::ListLevelsRequest& request,
                 v1::ListLevelsResponse& page) {
  const LevelSubject subject(db, request);
  LevelCounts counts;
  if (request.sampled()) {
    counts = sample_levels(db, subject);
  } else if (const auto rest = subject.from(request.page_token())) {
    const Block window = split_off_window(db, *rest, kLevelsPage).head.value();
    counts.add(db, window);
    page.set_next_page_token(subject.token_after(window));
  }

  page.set_exponent_count(counts.exponents);
  page.set_survivor_count(counts.survivors);
  page.set_estimated(counts.estimated || counts.sampled);
  for (const auto& [bits, level] : counts.levels) {
    v1::ListLevelsResponse::Level& out = *page.add_levels();
    out.set_bits(bits);
    out.set_exponents(level.exponents);
    out.set_imported(level.imported);
    out.set_factors(level.factors);
    out.set_expected(level.expected);
    out.set_shortfall(!counts.sampled && is_shortfall(level.factors, level.expected));
  }
}

}  // namespace bydiv
