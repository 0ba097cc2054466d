#include "coordinator/jobs/job_factors.h"

#include <utility>

#include "common/limits.h"
#include "coordinator/ledger/checked_factors.h"
#include "coordinator/ledger/factored.h"

namespace bydiv {
namespace {

// Whether a smaller factor of the same exponent has ended the job's search before this one.
bool is_called_off(Connection& db, const Job& job, const Hit& factor) {
  if (!job.spec.ends_after_factor()) return false;
  const Block one = with_exponents(job.spec.block, Exponents::one(factor.exponent));
  const std::vector<Hit> smallest = factors_in(db, one, {.limit = 1});
  return !smallest.empty() && position_of(one, factor) > last_wanted(job.spec, smallest.front());
}

// Drops the factors for which is_called_off() holds. The list ascends, so only its first exponent
// can have a smaller factor outside the list, and needs a look-up.
std::vector<Hit> without_called_off(Connection& db, const Job& job,
                                    const std::vector<Hit>& factors) {
  std::vector<Hit> kept;
  Hit smallest;
  for (const Hit& factor : factors) {
    if (factor.exponent != smallest.exponent) smallest = factor;
    const bool called_off =
        factor.exponent == factors.front().exponent
            ? is_called_off(db, job, factor)
            : position_of(job.spec.block, factor) > last_wanted(job.spec, smallest);
    if (!called_off) kept.push_back(factor);
  }
  return kept;
}

}  // namespace

FactorPage job_factors(Connection& db, const Job& job, const Hit& after, size_t limit) {
  const auto part = job_part_from(db, job, after.exponent);
  if (!part) return {};
  FactorFilter filter{.after = after, .limit = limit};
  if (job.spec.is_campaign()) filter.batches.first = job.skip_through_batch + 1;
  const std::vector<Hit> known = checked_factors_in(db, *part, filter);
  FactorPage page{without_called_off(db, job, known), std::nullopt};
  const u64 last = part->exponents.span.last;
  if (known.size() == limit) {
    page.next = known.back();
  } else if (last < job.spec.block.exponents.span.last && job_part_from(db, job, last + 1)) {
    page.next = Hit{last + 1, 0};
  }
  return page;
}

std::vector<Hit> job_factors_of(Connection& db, const Job& job, u64 exponent) {
  const Block one = with_exponents(job.spec.block, Exponents::one(exponent));
  return without_called_off(db, job, checked_factors_in(db, one));
}

u64 count_skipped(Connection& db, const Job& job, u64 first) {
  const bool skips = job.spec.skip_factored || job.spec.is_campaign();
  const auto part = skips ? job_part_from(db, job, first) : std::nullopt;
  if (!part) return 0;
  u64 count = 0;
  u64 previous = 0;
  for_each_factor_length(db, *part, {job.skip_through_batch}, [&](u64 exponent, int /*bits*/) {
    if (std::exchange(previous, exponent) != exponent) ++count;
  });
  return count;
}

FactorNews job_factor_news(Connection& db, const Job& job, i64 after_batch) {
  // A batch comes from one report, so it always fits in one reply.
  constexpr size_t kEnough = kMaxHitsPerMessage / 10;
  FactorNews news{{}, after_batch, false};
  Query batches = db.query(
      "SELECT id, exponent_first, exponent_last, factor_count FROM batch "
      "WHERE job_id = ? AND id > ? ORDER BY id",
      job.id, after_batch);
  while (batches.next()) {
    const auto id = batches.get<i64>();
    const Block span{{batches.get<Interval<u64>>()}, job.spec.block.range, job.spec.block.form};
    news.more = !news.factors.empty() && news.factors.size() + batches.get<size_t>() > kEnough;
    if (news.more) break;
    for (const Hit& factor : checked_factors_in(db, span, {.batches = {id, id}})) {
      if (!is_called_off(db, job, factor)) news.factors.push_back(factor);
    }
    news.last_batch = id;
  }
  std::ranges::sort(news.factors);
  return news;
}

}  // namespace bydiv
