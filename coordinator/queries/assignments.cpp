#include "coordinator/queries/assignments.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "common/limits.h"
#include "common/math/numbers.h"
#include "coordinator/jobs/job_factors.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/queries/status_messages.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

struct AssignedJob {
  Assignment work;
  Submission submission;
};

AssignedJob make_assigned_job(const v1::GimpsAssignment& message, const v1::JobSpec& rules,
                              int priority) {
  Assignment work = from_proto(message);
  check_known_factors(work);
  JobSpec spec{
      .block = work.block(),
      .method = from_proto(rules.method()),
      .after_factor = work.known_factors.empty() ? after_factor_of(rules) : AfterFactor::kContinue,
      .assigned = true};
  if (rules.has_witness_bits()) spec.witness_bits = checked_witness_bits(rules.witness_bits());
  check_searchable(spec.block, spec.method);
  return {std::move(work), Submission(std::move(spec), {}, priority)};
}

// A line that was taken before goes on: the factor may be its own, and not yet reported.
bool is_skipped_as_factored(Connection& db, const Assignment& work) {
  return db.exists("SELECT 1 FROM factor WHERE exponent = ? AND form BETWEEN ? AND ?",
                   work.exponent, stored_forms(Form::kMersenne)) &&
         !db.exists("SELECT 1 FROM assignment WHERE (exponent, bit_lo, bit_hi, aid) = (?, ?, ?, ?)",
                    work.exponent, work.bit_lo, work.bit_hi, work.id);
}

i64 record_assignment(Connection& db, const Assignment& work, i64 job) {
  return db
      .find<i64>(
          "INSERT INTO assignment (exponent, bit_lo, bit_hi, aid, known_factors, job_id) "
          "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET job_id = excluded.job_id RETURNING "
          "id",
          work.exponent, work.bit_lo, work.bit_hi, work.id, absl::StrJoin(work.known_factors, ","),
          job)
      .value();
}

void describe_assignment(Connection& db, i64 number, v1::AssignmentStatus& out) {
  Query row = db.query(
      "SELECT exponent, bit_lo, bit_hi, aid, known_factors, job_id FROM assignment WHERE id = ?",
      number);
  if (!row.next()) throw NotFound("there is no assignment " + std::to_string(number));
  Assignment work;
  row.read(work.exponent, work.bit_lo, work.bit_hi, work.id);
  work.known_factors = absl::StrSplit(row.get<std::string>(), ',', absl::SkipEmpty());
  const JobStatus status = job_status(db, row.get<i64>());

  out.set_number(number);
  to_proto(work, out.mutable_assignment());
  to_proto(status, out.mutable_job());
  const std::vector<Hit> factors = job_factors(db, status.job, {}, SIZE_MAX).factors;
  for (const Hit& hit : factors) to_proto(hit.divisor, out.add_factors());
  out.set_range_complete(status.job.state == JobState::kDone &&
                         (factors.empty() || !status.job.spec.ends_after_factor()));
}

void require_few_assignments(size_t count) {
  if (count > kMaxItemsPerMessage) throw InputError("too many assignments in one message");
}

}  // namespace

void enter_assignments(Scheduler& scheduler, const v1::SubmitAssignmentsRequest& request,
                       v1::SubmitAssignmentsResponse& response) {
  require_few_assignments(request.assignments_size());
  std::vector<AssignedJob> jobs;
  int priority = request.priority();
  for (const v1::GimpsAssignment& message : request.assignments()) {
    jobs.push_back(make_assigned_job(message, request.spec(), priority));
    if (request.falling_priority() && priority > INT32_MIN) --priority;
  }
  const auto for_each_wanted = [&](Connection& db, const auto& take) {
    for (const AssignedJob& job : jobs) {
      v1::AssignmentStatus& status = *response.add_assignments();
      if (!request.spec().skip_factored() || !is_skipped_as_factored(db, job.work))
        take(job, status);
    }
  };
  if (request.dry_run()) {
    return scheduler.store().read([&](Connection& db) {
      for_each_wanted(db, [&](const AssignedJob& job, v1::AssignmentStatus& status) {
        to_proto(job.work, status.mutable_assignment());
        to_proto(dry_run(db, job.submission).status, status.mutable_job());
      });
    });
  }
  scheduler.change([&](Transaction& tx) {
    for_each_wanted(tx.db, [&](const AssignedJob& job, v1::AssignmentStatus& status) {
      const i64 id = job.submission.enter(tx);
      describe_assignment(tx.db, record_assignment(tx.db, job.work, id), status);
    });
  });
}

void list_assignments(Connection& db, const v1::ListAssignmentsRequest& request,
                      v1::ListAssignmentsResponse& page) {
  require_few_assignments(request.numbers_size());
  std::vector<i64> numbers(request.numbers().begin(), request.numbers().end());
  if (numbers.empty()) {
    const std::string& token = request.page_token();
    numbers = db.column<i64>(
        "SELECT assignment.id FROM assignment CROSS JOIN job ON job.id = job_id "
        "WHERE assignment.id > ? AND state = ? ORDER BY assignment.id LIMIT ?",
        token.empty() ? 0 : parse_number(token, "page token"), JobState::kDone,
        kMaxItemsPerMessage);
    if (numbers.size() == kMaxItemsPerMessage)
      page.set_next_page_token(std::to_string(numbers.back()));
  }
  for (const i64 number : numbers) describe_assignment(db, number, *page.add_assignments());
}

}  // namespace bydiv
