#include "coordinator/jobs/jobs.h"

#include <fmt/format.h>

#include "common/gimps/depth.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/store/history.h"
#include "coordinator/store/store.h"

namespace bydiv {

Job load_job(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT state, paused, priority, description, method, usual_method, after_factor, campaign, "
      "skip_through_batch, witness_bits, exponent_count, cost, k, ghz_days, factor_count, "
      "witness_count, submitted_at, finished_at, assigned, {block} FROM job WHERE id = ?",
      id);
  if (!query.next()) throw NotFound(fmt::format("there is no job {}", id));
  Job job;
  job.id = id;
  std::optional<i64> skip_through;
  query.read(job.state, job.paused, job.priority, job.description, job.spec.method,
             job.usual_method, job.spec.after_factor, job.spec.campaign, skip_through,
             job.spec.witness_bits, job.exponent_count, job.total.cost, job.total.k,
             job.total.ghz_days, job.factor_count, job.witness_count, job.submitted_at,
             job.finished_at, job.spec.assigned, job.spec.block);
  job.spec.skip_factored = skip_through.has_value();
  job.skip_through_batch = skip_through.value_or(0);
  return job;
}

i64 insert_job(Connection& db, const Job& job, const std::string& fingerprint,
               const ExponentSet& list) {
  const JobSpec& spec = job.spec;
  db.run(
      "INSERT INTO job (fingerprint, state, priority, description, method, usual_method, "
      "after_factor, campaign, skip_through_batch, witness_bits, exponent_count, cost, k, "
      "ghz_days, "
      "submitted_at, assigned, {block}) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {block?})",
      fingerprint, job.state, job.priority, job.description, spec.method, job.usual_method,
      spec.after_factor, spec.campaign,
      spec.skip_factored ? std::optional(job.skip_through_batch) : std::nullopt, spec.witness_bits,
      job.exponent_count, job.total.cost, job.total.k, job.total.ghz_days, job.submitted_at,
      spec.assigned, spec.block);
  const i64 id = db.last_inserted_id();
  if (spec.has_list()) {
    list.for_each_part([&](const std::vector<u64>& part) {
      db.run("INSERT INTO job_list VALUES (?, ?, ?)", id, part.back(), part);
    });
  }
  return id;
}

std::optional<Block> first_part_of(const JobSpec& spec, const Block& block, u64 from) {
  if (block.exponents.span.last < from) return std::nullopt;
  if (spec.campaign != Campaign::kToGimpsDepth) return block;
  const Block rest = split_after(block, Cut::kExponents, std::max<u64>(from, 1) - 1).tail.value();
  const GimpsDepth depth = gimps_depth(rest.exponents.span.first);
  Block part = split_after(rest, Cut::kExponents, depth.last_exponent).head.value();
  part.range.span.last = std::min(part.range.span.last, u256::ones(depth.bits));
  return part;
}

std::optional<Block> job_part_from(Connection& db, const Job& job, u64 from) {
  Block part = job.spec.block;
  if (job.spec.has_list()) {
    auto listed = db.find<std::vector<u64>>(
        "SELECT listed FROM job_list WHERE job_id = ? AND exponent_last >= ? "
        "ORDER BY exponent_last LIMIT 1",
        job.id, from);
    if (!listed) return std::nullopt;
    part.exponents.listed = std::move(*listed);
  }
  auto tidied = tidy(std::move(part));
  return tidied ? first_part_of(job.spec, *tidied, from) : std::nullopt;
}

void for_each_job_part(Connection& db, const Job& job, Interval<u64> span,
                       const std::function<void(const Block&)>& visit) {
  for (;;) {
    const auto part = job_part_from(db, job, span.first);
    if (!part || part->exponents.span.first > span.last) return;
    visit(*part);
    if (part->exponents.span.last >= span.last) return;
    span.first = part->exponents.span.last + 1;
  }
}

bool resume_job(Transaction& tx, i64 id) {
  if (tx.db.run("UPDATE job SET state = ?, paused = 0, finished_at = NULL "
                "WHERE id = ? AND (paused OR state = ?)",
                JobState::kActive, id, JobState::kCancelled) == 0) {
    return false;
  }
  update_job_state(tx, id);
  return true;
}

void update_job_state(Transaction& tx, i64 id) {
  const auto state = tx.db.find<JobState>(
      "SELECT CASE WHEN EXISTS (SELECT 1 FROM piece WHERE job_id = ?1 AND state <> ?5) "
      "OR EXISTS (SELECT 1 FROM lease WHERE job_id = ?1) "
      "OR EXISTS (SELECT 1 FROM audit WHERE job_id = ?1) THEN ?2 "
      "WHEN EXISTS (SELECT 1 FROM piece WHERE job_id = ?1) THEN ?3 ELSE ?4 END",
      id, JobState::kActive, JobState::kStalled, JobState::kDone, PieceState::kSetAside);
  const bool done = state == JobState::kDone;
  if (tx.db.run("UPDATE job SET state = ?1, finished_at = ?2, paused = paused AND ?2 IS NULL "
                "WHERE id = ?3 AND state NOT IN (?1, ?4)",
                state, done ? std::optional(tx.now) : std::nullopt, id,
                JobState::kCancelled) == 0) {
    return;
  }
  const char* const news = done                          ? "is done"
                           : state == JobState::kStalled ? "has stalled"
                                                         : "has work again";
  record_routine(tx, fmt::format("job {} {}", id, news), {.job = id});
  tx.work_changed = tx.jobs_have_news = true;
}

}  // namespace bydiv
