#include "coordinator/queries/assignments.h"

#include <map>
#include <set>

#include "common/gimps/assignment_rules.h"
#include "common/limits.h"
#include "common/math/numbers.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/queries/assignment_table.h"
#include "coordinator/queries/status_messages.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

// Lines up to the first cost share a job of up to the second, since a job for each would leave a
// GPU waiting. In the units of cost.h, they are about 0.3 s and 4 s of an H100.
constexpr double kShortLineCost = 2e11;
constexpr double kBatchCost = 3e12;

struct RequestedLine {
  Assignment work;
  JobSpec spec;
  int priority = 0;
  std::optional<i64> job = {};
};

RequestedLine read_line(const v1::GimpsAssignment& message, const v1::JobSpec& rules,
                        int priority) {
  Assignment work = from_proto(message);
  check_known_factors(work);
  JobSpec spec{.block = work.block(),
               .method = from_proto(rules.method()),
               .after_factor = rule_for(work, after_factor_of(rules)),
               .assigned = true};
  if (rules.has_witness_bits()) spec.witness_bits = checked_witness_bits(rules.witness_bits());
  check_searchable(spec.block, spec.method);
  return {std::move(work), std::move(spec), priority};
}

// Whether the line's number has a known factor, so that skip_factored leaves it out. A line that is
// already stored is never left out: the factor may be its own, and not yet reported.
bool is_skipped_as_factored(Connection& db, const Assignment& work) {
  const Block block = work.block();
  return work.form != Form::kFermat &&
         db.exists("SELECT 1 FROM factor WHERE exponent = ? AND form BETWEEN ? AND ?",
                   block.exponents.span.first, stored_forms(block.form)) &&
         !db.exists(
             "SELECT 1 FROM assignment WHERE (exponent, bit_lo, bit_hi, aid, form) = (?, ?, ?, ?, "
             "?)",
             work.exponent, work.bit_lo, work.bit_hi, work.id, work.form);
}

bool differ_only_in_exponents(const JobSpec& a, const JobSpec& b) {
  return a.block.range == b.block.range && a.block.form == b.block.form && a.method == b.method &&
         a.after_factor == b.after_factor && a.witness_bits == b.witness_bits;
}

// Gives a line that has been in a batch before that batch again, so that it resumes.
void resume_batches(Transaction& tx, std::span<RequestedLine* const> lines) {
  std::set<i64> resumed;
  for (RequestedLine* line : lines) {
    const auto known = find_assignment(tx.db, line->work);
    if (!known || !differ_only_in_exponents(load_job(tx.db, known->job).spec, line->spec)) continue;
    if (resumed.insert(known->job).second) enter_again(tx, known->job, line->priority);
    line->job = known->job;
  }
}

void enter_batch(Transaction& tx, const std::vector<RequestedLine*>& lines) {
  std::set<u64> exponents;
  for (const RequestedLine* line : lines) exponents.insert(line->spec.block.exponents.span.first);
  ExponentSet list;
  list.append(std::vector(exponents.begin(), exponents.end()));
  JobSpec spec = lines.front()->spec;
  spec.block.exponents = {list.span(), Exponents::Selection::kOnlyListed};
  const i64 job = Submission(std::move(spec), std::move(list), lines.front()->priority).enter(tx);
  for (RequestedLine* line : lines) line->job = job;
}

void batch_short_lines(Transaction& tx, std::span<RequestedLine* const> lines) {
  struct Batch {
    std::vector<RequestedLine*> lines;
    double cost = 0;
  };
  resume_batches(tx, lines);
  std::vector<Batch> batches;
  for (RequestedLine* line : lines) {
    const double line_cost = cost(line->spec.block, Method::kLadder);
    if (line->job || line->work.k || line_cost > kShortLineCost) continue;
    auto batch = std::ranges::find_if(batches, [&](const Batch& open) {
      return open.cost + line_cost <= kBatchCost &&
             differ_only_in_exponents(open.lines.front()->spec, line->spec);
    });
    if (batch == batches.end()) batch = batches.emplace(batch);
    batch->lines.push_back(line);
    batch->cost += line_cost;
  }
  for (const Batch& batch : batches) {
    if (batch.lines.size() > 1) enter_batch(tx, batch.lines);
  }
}

// Fills in statuses. It reads each job once, since a thousand lines may share one.
class StatusWriter {
 public:
  explicit StatusWriter(Connection& db) : db_(db) {}

  void write(i64 number, const Assignment& work, i64 job, v1::AssignmentStatus& out) {
    auto known = jobs_.find(job);
    if (known == jobs_.end()) known = jobs_.emplace(job, job_status(db_, job)).first;
    const JobStatus& status = known->second;
    out.set_number(number);
    to_proto(work, out.mutable_assignment());
    to_proto(status, out.mutable_job());
    const LineAnswer answer = answer_for(db_, status.job, work);
    for (const u256& factor : answer.factors) to_proto(factor, out.add_factors());
    out.set_range_complete(answer.range_complete && answer.bit_hi == work.bit_hi);
    if (answer.range_complete && answer.bit_hi != work.bit_hi) out.set_ended_at_bits(answer.bit_hi);
  }

 private:
  Connection& db_;
  std::map<i64, JobStatus> jobs_;
};

void require_few_assignments(size_t count) {
  if (count > kMaxItemsPerMessage) throw InputError("too many assignments in one message");
}

void list_finished(Connection& db, const v1::ListAssignmentsRequest& request,
                   v1::ListAssignmentsResponse& page) {
  const std::string& token = request.page_token();
  const std::vector<i64> numbers =
      db.column<i64>("SELECT id FROM assignment WHERE id > ? AND form = ? ORDER BY id LIMIT ?",
                     token.empty() ? 0 : parse_number(token, "page token"),
                     from_proto(request.form()), kMaxItemsPerMessage);
  if (numbers.size() == kMaxItemsPerMessage) {
    page.set_next_page_token(std::to_string(numbers.back()));
  }
  StatusWriter writer(db);
  for (const i64 number : numbers) {
    const StoredAssignment line = load_assignment(db, number);
    if (const auto job = job_of_best_result(db, line)) {
      writer.write(number, line.work, job->id, *page.add_assignments());
    }
  }
}

}  // namespace

void enter_assignments(Scheduler& scheduler, const v1::SubmitAssignmentsRequest& request,
                       v1::SubmitAssignmentsResponse& response) {
  require_few_assignments(request.assignments_size());
  std::vector<RequestedLine> lines;
  int priority = request.priority();
  for (const v1::GimpsAssignment& message : request.assignments()) {
    lines.push_back(read_line(message, request.spec(), priority));
    response.add_assignments();
    if (request.falling_priority() && priority > INT32_MIN) --priority;
  }
  const auto wanted_lines = [&](Connection& db) {
    std::vector<RequestedLine*> wanted;
    for (RequestedLine& line : lines) {
      if (request.spec().skip_factored() && is_skipped_as_factored(db, line.work)) continue;
      wanted.push_back(&line);
    }
    return wanted;
  };
  const auto status_of = [&](const RequestedLine* line) {
    return response.mutable_assignments(static_cast<int>(line - lines.data()));
  };
  if (request.dry_run()) {
    return scheduler.store().read([&](Connection& db) {
      for (const RequestedLine* line : wanted_lines(db)) {
        to_proto(line->work, status_of(line)->mutable_assignment());
        to_proto(dry_run(db, Submission(line->spec)).status, status_of(line)->mutable_job());
      }
    });
  }
  scheduler.change([&](Transaction& tx) {
    const std::vector<RequestedLine*> wanted = wanted_lines(tx.db);
    if (request.batch_short_lines()) batch_short_lines(tx, wanted);
    StatusWriter writer(tx.db);
    for (const RequestedLine* line : wanted) {
      const i64 job = line->job ? *line->job : Submission(line->spec, {}, line->priority).enter(tx);
      writer.write(record_assignment(tx.db, line->work, job), line->work, job, *status_of(line));
    }
  });
}

void list_assignments(Connection& db, const v1::ListAssignmentsRequest& request,
                      v1::ListAssignmentsResponse& page) {
  require_few_assignments(request.numbers_size());
  if (request.numbers().empty()) return list_finished(db, request, page);
  StatusWriter writer(db);
  for (const u64 number : request.numbers()) {
    const StoredAssignment line = load_assignment(db, static_cast<i64>(number));
    writer.write(line.number, line.work, line.job, *page.add_assignments());
  }
}

}  // namespace bydiv
