#include "coordinator/trust/withdrawal.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "coordinator/jobs/passes.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/ledger/written_results.h"
#include "coordinator/store/history.h"
#include "coordinator/trust/review.h"

namespace bydiv {
namespace {

// A part of `target` that holds all it has in common with `block`. If their axes differ, overlap()
// alone would give less than that.
std::optional<Block> touched_part(const Block& target, const Block& block) {
  const auto range = outer_range(block.range, target.range.axis, block.exponents.span, block.form);
  return range ? overlap(target, {block.exponents, *range, block.form}) : std::nullopt;
}

}  // namespace

void Withdrawal::withdraw_unit(i64 id) {
  close_leases(
      tx_, "SELECT lease.id FROM lease JOIN audit ON audit.id = audit_id WHERE unit_id = ?", id);
  tx_.db.run("DELETE FROM audit WHERE unit_id = ?", id);
  const Unit unit = load_unit(tx_.db, id);
  tx_.db.run("UPDATE job SET witness_count = witness_count - ? WHERE id = ?", unit.witness_count,
             unit.job);
  tx_.db.run("DELETE FROM unit WHERE id = ?", id);
  record_routine(tx_, describe(unit.task.block) + " is withdrawn", {unit.device, unit.job});
  if (!unit.pass) return withdraw(unit.task.block, Source::kSearched, unit.job);

  // The pass's other units stand. It is audited anew when it is finished again.
  const auto audited_jobs =
      tx_.db.column<i64>("SELECT job_id FROM audit WHERE pass_id = ?", unit.pass);
  close_leases(
      tx_, "SELECT lease.id FROM audit JOIN lease ON audit_id = audit.id WHERE audit.pass_id = ?",
      unit.pass);
  tx_.db.run("DELETE FROM audit WHERE pass_id = ?", unit.pass);
  if (const auto claimed = reopen_pass(tx_, *unit.pass, unit.task.block)) {
    withdraw(*claimed, Source::kSearched, unit.job);
  }
  for (const i64 job : audited_jobs) update_job_state(tx_, job);
  update_job_state(tx_, unit.job);
}

void Withdrawal::withdraw(const Block& block, Source source, std::optional<i64> job) {
  remove_coverage(tx_.db, block, source);
  for (const JobOutline& other : jobs()) {
    const bool relies = other.uses_ledger && (source == Source::kSearched || other.uses_imports);
    if ((relies || other.id == job) && other.form == block.form &&
        intersect(other.exponents, block.exponents.span)) {
      queue_again(block, other.id);
    }
  }
  // A result line bears this program's name, so it never rests on an import.
  if (source == Source::kSearched) name_written_results(block);
  tx_.work_changed = tx_.jobs_have_news = true;
}

// Every job, read once: no index finds the jobs that meet a block.
const std::vector<Withdrawal::JobOutline>& Withdrawal::jobs() {
  if (jobs_) return *jobs_;
  std::vector<JobOutline> all;
  for (Query query = tx_.db.query("SELECT id, form, witness_bits IS NULL, NOT assigned, "
                                  "exponent_first, exponent_last FROM job");
       query.next();) {
    JobOutline& job = all.emplace_back();
    query.read(job.id, job.form, job.uses_ledger, job.uses_imports, job.exponents);
  }
  return jobs_.emplace(std::move(all));
}

void Withdrawal::queue_again(const Block& block, i64 job_id) {
  const Job job = load_job(tx_.db, job_id);
  for_each_job_part(tx_.db, job, block.exponents.span, [&](const Block& part) {
    if (const auto lost = touched_part(part, block)) enqueue(tx_, job, *lost);
  });
  update_job_state(tx_, job_id);
}

void Withdrawal::name_written_results(const Block& block) {
  for (const auto& [written, destination, time] : written_near(tx_.db, block)) {
    const auto part = touched_part(written, block);
    if (!part) continue;
    // With the line's whole range, several units of one line make one alarm.
    raise_alarm(tx_,
                {"withdrawn result", describe(with_exponents(written, part->exponents)),
                 fmt::format("what was written for it to {} on {:%F %T} UTC rests on work that "
                             "is withdrawn, and is void until that has been searched again",
                             destination, fmt::gmtime(static_cast<std::time_t>(time.count())))});
  }
}

}  // namespace bydiv
