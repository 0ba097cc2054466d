#include "coordinator/jobs/submission.h"

#include <fmt/format.h>

#include <utility>

#include "common/gimps/depth.h"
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
  if (!spec.is_campaign()) {
    if (spec.after_factor == AfterFactor::kFinishLevel) rules += ", finish level";
    if (spec.skip_factored) rules += ", skip factored";
  }
  if (spec.method) rules += kMethods[static_cast<int>(*spec.method)];
  if (spec.witness_bits) rules += fmt::format(", witness bits {}", *spec.witness_bits);
  if (spec.assigned) rules += ", work file";
  return rules;
}

std::string describe_job(const JobSpec& spec, const Block& block) {
  if (!spec.is_campaign()) return describe(block) + describe_rules(spec);
  const std::string depth = spec.campaign == Campaign::kToGimpsDepth
                                ? "the depth of GIMPS"
                                : fmt::format("{} bits", bit_length(block.range.span.last));
  return fmt::format("{}, campaign to {}{}", describe_exponents(block), depth,
                     describe_rules(spec));
}

// Fills in what a campaign implies, so that it is the same job however it was asked for.
void settle_campaign(JobSpec& spec) {
  Block& block = spec.block;
  if (block.form != Form::kMersenne && block.form != Form::kWagstaff) {
    throw InputError("a campaign takes Mersenne or Wagstaff numbers with prime exponents");
  }
  if (block.range.axis != Range::Axis::kDivisor || block.range.span.last < 3) {
    throw InputError("a campaign needs a depth of 2 bits or more");
  }
  if (!spec.uses_ledger()) {
    throw InputError("a campaign leaves out what is searched, so it cannot count every witness");
  }
  block.range.span.first = 2;
  if (spec.campaign == Campaign::kToGimpsDepth) {
    const int deepest = gimps_depth(block.exponents.span.last).bits;
    block.range.span.last = std::min(block.range.span.last, u256::ones(deepest));
  }
  spec.skip_factored = true;
  if (!spec.ends_after_factor()) spec.after_factor = AfterFactor::kFinishLevel;
}

void require_exponents_of(Form form, std::span<const u64> exponents) {
  if (exponents[0] < 2) throw InputError(fmt::format("exponent {} is below 2", exponents[0]));
  if (const auto exponent = form.prime_exponents() ? first_composite(exponents) : std::nullopt) {
    throw InputError(
        fmt::format("exponent {} is composite, not prime; --composite searches it", *exponent));
  }
}

// Checks the exponents. A list of one becomes a plain exponent, so that both give the same job.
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

// A coordinator inside `search` or `gimps` hands out only the jobs that it has been given itself.
void take_up(Transaction& tx, i64 job) {
  if (!tx.every_job) tx.db.run("INSERT OR IGNORE INTO own_job VALUES (?)", job);
  update_job_state(tx, job);
}

}  // namespace

Submission::Submission(JobSpec spec, ExponentSet list, int priority) : list_(std::move(list)) {
  settle_exponents(spec, list_);
  if (spec.is_campaign()) settle_campaign(spec);
  job_.spec = std::move(spec);
  job_.priority = priority;

  job_.description = describe_job(job_.spec, job_.spec.block);
  bool first = true;
  for_each_part([&](const Block& part) {
    if (std::exchange(first, false)) job_.usual_method = job_.spec.method_for(part);
    job_.exponent_count += exponent_count(part);
    for (const Block& possible : sort_out_impossible(job_.spec, part).possible) {
      job_.total += planned_amount(job_.spec, possible);
    }
    if (!job_.spec.has_list()) return;
    if (part.exponents.listed.size() == list_.size())
      job_.description = describe_job(job_.spec, part);
  });
  if (job_.spec.has_list()) job_.exponent_count = static_cast<double>(list_.size());
  fingerprint_ = fingerprint_of(job_.spec, list_);
}

void Submission::for_each_part(const std::function<void(const Block&)>& visit) const {
  const auto visit_tidied = [&](std::vector<u64> listed) {
    Block part = job_.spec.block;
    part.exponents.listed = std::move(listed);
    const auto whole = tidy(std::move(part));
    for (u64 from = 0; whole;) {
      const Block next = first_part_of(job_.spec, *whole, from).value();
      visit(next);
      if (next.exponents.span.last == whole->exponents.span.last) return;
      from = next.exponents.span.last + 1;
    }
  };
  job_.spec.has_list() ? list_.for_each_part(visit_tidied) : visit_tidied({});
}

std::optional<i64> Submission::find_same(Connection& db) const {
  return db.find<i64>("SELECT id FROM job WHERE fingerprint = ?", fingerprint_);
}

i64 Submission::enter(Transaction& tx) const {
  if (const std::optional<i64> known = find_same(tx.db)) {
    enter_again(tx, *known, job_.priority);
    return *known;
  }
  Job job = as_new_job(tx.db);
  job.submitted_at = tx.now;
  job.id = insert_job(tx.db, job, fingerprint_, list_);
  record_routine(tx, fmt::format("job {} is submitted: {}", job.id, job.description),
                 {.job = job.id});
  for_each_part([&](const Block& part) { enqueue(tx, job, part); });
  if (job.spec.is_campaign()) {
    // A campaign's total is only the work above the depths that its exponents have at submission.
    tx.db.run(
        "UPDATE job SET (cost, k, ghz_days) = (SELECT total(cost), total(k), total(ghz_days) "
        "FROM piece WHERE job_id = ?1) WHERE id = ?1 AND EXISTS (SELECT 1 FROM piece "
        "WHERE job_id = ?1 AND cost > 0)",
        job.id);
  }
  take_up(tx, job.id);
  return job.id;
}

void enter_again(Transaction& tx, i64 job, int priority) {
  tx.db.run("UPDATE job SET priority = ? WHERE id = ?", priority, job);
  if (resume_job(tx, job)) {
    record_routine(tx, fmt::format("job {} is submitted again, and resumed", job), {.job = job});
  }
  retry_pieces(tx, job);
  take_up(tx, job);
}

Job Submission::as_new_job(Connection& db) const {
  Job job = job_;
  job.skip_through_batch = last_batch(db);
  return job;
}

Forecast Submission::forecast(Connection& db, const Job& job) const {
  Forecast forecast;
  for_each_part([&](const Block& part) { add_to_forecast(db, job, part, forecast); });
  return forecast;
}

}  // namespace bydiv
