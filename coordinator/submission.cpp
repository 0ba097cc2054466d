#include "coordinator/submission.h"

#include <fmt/format.h>

#include <utility>

#include "common/cost.h"
#include "coordinator/factors.h"
#include "coordinator/geometry.h"
#include "coordinator/leases.h"
#include "coordinator/need.h"

namespace bydiv {
namespace {

std::string describe_rules(const JobSpec& spec) {
  std::string rules;
  if (spec.block.composite) rules += ", composite";
  if (spec.stop_at_first) rules += ", stop at first";
  if (spec.skip_factored) rules += ", skip factored";
  if (spec.method) rules += spec.method == Method::kLadder ? ", ladder" : ", stepper";
  if (spec.witness_bits) rules += fmt::format(", witness bits {}", *spec.witness_bits);
  if (spec.assigned) rules += ", work file";
  return rules;
}

// One exponent is one job, whether it came as a list or not.
void settle_exponents(JobSpec& spec, const ExponentList& list) {
  Exponents& exponents = spec.block.exponents;
  if (exponents.selection == Exponents::Selection::kExceptListed || !exponents.listed.empty() ||
      (!spec.has_list() && list.size() > 0)) {
    throw InputError("a job takes either a range of exponents or a list of them");
  }
  if (spec.has_list()) {
    if (list.size() == 0) throw InputError("the list of exponents is empty");
    exponents.span = list.span();
    if (list.size() == 1) exponents.selection = Exponents::Selection::kAll;
  } else if (is_single(spec.block)) {
    ExponentList(spec.block.composite).append({&exponents.span.first, 1});
  } else if (!tidy(spec.block)) {
    throw InputError(fmt::format("the range of exponents {}:{} is empty: it holds no prime",
                                 exponents.span.first, exponents.span.last));
  }
}

}  // namespace

Submission::Submission(JobSpec spec, ExponentList list, int priority) : list_(std::move(list)) {
  settle_exponents(spec, list_);
  job_.spec = std::move(spec);
  job_.priority = priority;

  const std::string rules = describe_rules(job_.spec);
  std::string identity = identity_of(job_.spec.block) + rules;
  job_.description = describe(job_.spec.block) + rules;
  bool first = true;
  for_each_part([&](const Block& part) {
    if (std::exchange(first, false)) job_.usual_method = job_.spec.method_for(part);
    job_.exponent_count += exponent_count(part);
    if (!job_.spec.has_list()) return;
    identity += sha256_hex(identity_of(part));
    if (part.exponents.listed.size() == list_.size()) job_.description = describe(part) + rules;
  });
  if (job_.spec.has_list()) job_.exponent_count = static_cast<double>(list_.size());
  fingerprint_ = sha256_hex(identity);
}

void Submission::for_each_part(const std::function<void(const Block&)>& visit) const {
  const auto visit_tidied = [&](std::vector<u64> listed) {
    Block part = job_.spec.block;
    part.exponents.listed = std::move(listed);
    if (const auto tidied = tidy(std::move(part))) visit(*tidied);
  };
  job_.spec.has_list() ? list_.for_each_part(visit_tidied) : visit_tidied({});
}

std::optional<i64> Submission::find_same(Connection& db) const {
  return db.find<i64>("SELECT id FROM job WHERE fingerprint = ?", fingerprint_);
}

Submission::Result Submission::enter(Transaction& tx) const {
  const std::optional<i64> known = find_same(tx.db);
  Job job = job_;
  if (known) {
    job.id = *known;
    tx.db.run("UPDATE job SET priority = ?, state = iif(state = ?, ?, state) WHERE id = ?",
              job.priority, JobState::kCancelled, JobState::kActive, job.id);
    retry_pieces(tx, job.id);
  } else {
    job.skip_through_batch = last_batch(tx.db);
    job.submitted_at = tx.now;
    job.id = insert_job(tx.db, job, fingerprint_, list_);
    for_each_part([&](const Block& part) { job.total += enqueue(tx, job, part); });
    tx.db.run("UPDATE job SET cost = ?, k = ?, ghz_days = ? WHERE id = ?", job.total.cost,
              job.total.k, job.total.ghz_days, job.id);
  }
  if (!tx.every_job) tx.db.run("INSERT OR IGNORE INTO own_job VALUES (?)", job.id);
  update_job_state(tx, job.id);
  return {job_status(tx.db, job.id), known.has_value(), last_batch(tx.db)};
}

Submission::Result Submission::estimate(Connection& db) const {
  if (const auto known = find_same(db)) return {job_status(db, *known), true, last_batch(db)};
  JobStatus status;
  Job& job = status.job;
  job = job_;
  job.skip_through_batch = last_batch(db);
  for_each_part([&](const Block& part) {
    const Plan plan = plan_block(db, job, part);
    job.total += plan.total;
    for (const Block& wanted : plan.wanted) {
      status.left += amount_of(wanted, job.spec.method_for(wanted));
    }
  });
  return {status, false, job.skip_through_batch};
}

void cancel_job(Transaction& tx, i64 id) {
  if (load_job(tx.db, id).state == JobState::kDone) return;
  tx.db.run("UPDATE job SET state = ? WHERE id = ?", JobState::kCancelled, id);
  close_leases(tx, "SELECT id FROM lease WHERE job_id = ? AND audit_id IS NULL", id);
  tx.work_changed = tx.jobs_have_news = true;
}

}  // namespace bydiv
