#include "coordinator/jobs/submission.h"

#include <fmt/format.h>

#include <utility>

#include "common/math/primality.h"
#include "coordinator/jobs/fingerprint.h"
#include "coordinator/jobs/pieces.h"
#include "coordinator/jobs/remaining_work.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/store/history.h"

namespace bydiv {
namespace {

std::string describe_rules(const JobSpec& spec) {
  constexpr const char* kMethods[] = {", ladder", ", stepper", ", lattice"};
  std::string rules;
  if (spec.block.form == Form::kComposite) rules += ", composite";
  if (spec.after_factor == AfterFactor::kStop) rules += ", stop at first";
  if (spec.after_factor == AfterFactor::kFinishLevel) rules += ", finish level";
  if (spec.skip_factored) rules += ", skip factored";
  if (spec.method) rules += kMethods[static_cast<int>(*spec.method)];
  if (spec.witness_bits) rules += fmt::format(", witness bits {}", *spec.witness_bits);
  if (spec.assigned) rules += ", work file";
  return rules;
}

void require_exponents_of(Form form, std::span<const u64> exponents) {
  if (exponents[0] < 2) throw InputError(fmt::format("exponent {} is below 2", exponents[0]));
  if (const auto exponent = form.prime_exponents() ? first_composite(exponents) : std::nullopt) {
    throw InputError(
        fmt::format("exponent {} is composite, not prime; --composite searches it", *exponent));
  }
}

// One exponent is one job, whether it came as a list or not.
void settle_exponents(JobSpec& spec, const ExponentSet& list) {
  Exponents& exponents = spec.block.exponents;
  if (exponents.selection == Exponents::Selection::kExceptListed || !exponents.listed.empty() ||
      (!spec.has_list() && list.size() > 0)) {
    throw InputError("a job takes either a range of exponents or a list of them");
  }
  if (spec.has_list()) {
    if (list.size() == 0) throw InputError("the list of exponents is empty");
    list.for_each_part([&](const auto& part) { require_exponents_of(spec.block.form, part); });
    exponents.span = list.span();
    if (list.size() == 1) exponents.selection = Exponents::Selection::kAll;
  } else if (is_single(spec.block)) {
    require_exponents_of(spec.block.form, {&exponents.span.first, 1});
  } else if (!tidy(spec.block)) {
    throw InputError(fmt::format("the range of exponents {}:{} is empty: it holds no prime",
                                 exponents.span.first, exponents.span.last));
  }
}

}  // namespace

Submission::Submission(JobSpec spec, ExponentSet list, int priority) : list_(std::move(list)) {
  settle_exponents(spec, list_);
  job_.spec = std::move(spec);
  job_.priority = priority;

  const std::string rules = describe_rules(job_.spec);
  job_.description = describe(job_.spec.block) + rules;
  bool first = true;
  for_each_part([&](const Block& part) {
    if (std::exchange(first, false)) job_.usual_method = job_.spec.method_for(part);
    job_.exponent_count += exponent_count(part);
    if (!job_.spec.has_list()) return;
    if (part.exponents.listed.size() == list_.size()) job_.description = describe(part) + rules;
  });
  if (job_.spec.has_list()) job_.exponent_count = static_cast<double>(list_.size());
  fingerprint_ = fingerprint_of(job_.spec, list_);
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

i64 Submission::enter(Transaction& tx) const {
  const std::optional<i64> known = find_same(tx.db);
  Job job = job_;
  if (known) {
    job.id = *known;
    tx.db.run("UPDATE job SET priority = ? WHERE id = ?", job.priority, job.id);
    if (resume_job(tx, job.id)) {
      record_routine(tx, fmt::format("job {} is submitted again, and resumed", job.id),
                     {.job = job.id});
    }
    retry_pieces(tx, job.id);
  } else {
    job.skip_through_batch = last_batch(tx.db);
    job.submitted_at = tx.now;
    job.id = insert_job(tx.db, job, fingerprint_, list_);
    record_routine(tx, fmt::format("job {} is submitted: {}", job.id, job.description),
                   {.job = job.id});
    for_each_part([&](const Block& part) { job.total += enqueue(tx, job, part); });
    tx.db.run("UPDATE job SET cost = ?, k = ?, ghz_days = ? WHERE id = ?", job.total.cost,
              job.total.k, job.total.ghz_days, job.id);
  }
  if (!tx.every_job) tx.db.run("INSERT OR IGNORE INTO own_job VALUES (?)", job.id);
  update_job_state(tx, job.id);
  return job.id;
}

JobStatus Submission::estimate(Connection& db) const {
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
  return status;
}

}  // namespace bydiv
