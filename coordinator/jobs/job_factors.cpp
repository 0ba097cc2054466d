#include "coordinator/jobs/job_factors.h"

#include "common/limits.h"
#include "coordinator/jobs/remaining_work.h"
#include "coordinator/ledger/factors.h"

namespace bydiv {
namespace {

bool has_smaller_factor(Connection& db, const Job& job, const Hit& factor) {
  const Block one = with_exponents(job.spec.block, Exponents::one(factor.exponent));
  const auto below = job_range_below(job, one, position_of(one, factor));
  return below && !factors_in(db, *below, {.limit = 1}).empty();
}

}  // namespace

FactorPage job_factors(Connection& db, const Job& job, const Hit& after, size_t limit) {
  const auto part = job_part_from(db, job, after.exponent);
  if (!part) return {};
  FactorPage page{factors_in(db, *part, {.after = after, .limit = limit}), std::nullopt};
  const u64 last = part->exponents.span.last;
  if (page.factors.size() == limit) {
    page.next = page.factors.back();
    if (job.spec.stop_at_first) page.next->divisor = kMaxU256;
  } else if (job.spec.has_list() && last < job.spec.block.exponents.span.last) {
    page.next = Hit{last + 1, 0};
  }
  if (job.spec.stop_at_first) keep_first_of_each_exponent(page.factors);
  return page;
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
    for (const Hit& factor : factors_in(db, span, {.batches = {id, id}})) {
      if (!job.spec.stop_at_first || !has_smaller_factor(db, job, factor)) {
        news.factors.push_back(factor);
      }
    }
    news.last_batch = id;
  }
  std::ranges::sort(news.factors);
  return news;
}

}  // namespace bydiv
