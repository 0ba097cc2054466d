#include "cli/gimps/assignments.h"

#include <spdlog/spdlog.h>

#include "cli/options/form_options.h"
#include "cli/options/work_options.h"
#include "cli/output/factor_table.h"
#include "cli/running/job_following.h"
#include "cli/running/signals.h"
#include "client/outage.h"
#include "client/result_calls.h"
#include "common/base/errors.h"
#include "common/limits.h"
#include "formats/gimps/work_folder.h"
#include "formats/text/times.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

void add_amount(const v1::Amount& part, v1::Amount& sum) {
  sum.set_cost(sum.cost() + part.cost());
  sum.set_k(sum.k() + part.k());
  sum.set_ghz_days(sum.ghz_days() + part.ghz_days());
}

void print_queued(const std::vector<v1::AssignmentStatus>& statuses, Format format) {
  Output output(format);
  output.table("jobs", {"job", "work", "state", "assignment_id"}, "Nothing was queued.");
  for (const v1::AssignmentStatus& status : statuses) {
    const std::string& id = status.assignment().id();
    output.row({status.job().id(), status.job().description(), state_name(status.job()),
                id.empty() ? Cell() : Cell(id)});
  }
  output.finish();
}

void wait_for_assignments(const OperatorClient& client,
                          const std::vector<v1::AssignmentStatus>& statuses, Format format) {
  JointAnswer answer;
  for (const v1::AssignmentStatus& status : statuses) {
    v1::SubmitResponse submitted;
    *submitted.mutable_job() = status.job();
    follow_job(client, submitted);
    v1::ListAssignmentsRequest request;
    request.add_numbers(status.number());
    retry_through_outage(
        [&] {
          answer.add(client.unary(&ResultStub::ListAssignments, request).assignments().at(0));
        },
        client.stop_token());
  }
  answer.print(format);
}

// The work of --worktodo, left in its files. Throws InputError if any line is bad.
std::vector<Assignment> read_all_assignments(const Arguments& arguments) {
  Worktodo worktodo =
      peek_worktodo(arguments.text("--worktodo"), read_line_form(arguments), stop_on_signals());
  if (worktodo.faults.empty()) return std::move(worktodo.assignments);
  for (size_t i = 0; i + 1 < worktodo.faults.size(); ++i) spdlog::error("{}", worktodo.faults[i]);
  throw InputError(worktodo.faults.back());
}

}  // namespace

Option worktodo_option() {
  return {"--worktodo", "FILE", "Take the exponents and ranges from a GIMPS work file"};
}

Options credit_options() {
  return {{"--user", "NAME", "The PrimeNet user that result lines name"},
          {"--computer", "NAME", "The computer that result lines name"}};
}

Credit read_credit(const Arguments& arguments) {
  return {arguments.text("--user"), arguments.text("--computer")};
}

Form read_line_form(const Arguments& arguments) {
  return read_form(arguments) == Form::kWagstaff ? Form::kWagstaff : Form::kMersenne;
}

v1::SubmitAssignmentsRequest read_assignment_rules(const Arguments& arguments) {
  for (const char* rival : {"EXPONENTS", "--exponents-file", "--bits", "--k", "--divisors",
                            "--depth", "--n", "--composite"}) {
    arguments.at_most_one({"--worktodo", rival});
  }
  v1::SubmitAssignmentsRequest rules;
  to_proto(read_work_rules(arguments), rules.mutable_spec());
  rules.set_dry_run(arguments.given("--dry-run"));
  return rules;
}

std::vector<v1::AssignmentStatus> submit_assignments(const OperatorClient& client,
                                                     const v1::SubmitAssignmentsRequest& rules,
                                                     std::span<const Assignment> assignments) {
  // All are checked before the first is sent, so that a refusal leaves none of them queued.
  const std::optional<Method> method = from_proto(rules.spec().method());
  std::set<std::pair<Form::Kind, int>> asked_about;
  for (const Assignment& work : assignments) {
    if (method) check_searchable(work.block(), method);
    if (!asked_about.emplace(work.form.kind(), work.bit_hi).second) continue;
    if (work.form != Form::kMersenne) client.require_newer_than_0_1("lines of other forms");
    client.require_knowledge_of(work.block(), method);
  }
  std::vector<v1::AssignmentStatus> statuses;
  while (!assignments.empty()) {
    const size_t count = std::min(assignments.size(), kMaxItemsPerMessage);
    v1::SubmitAssignmentsRequest request = rules;
    for (const Assignment& work : assignments.first(count))
      to_proto(work, request.add_assignments());
    if (rules.falling_priority()) {
      request.set_priority(rules.priority() - static_cast<int>(statuses.size()));
    }
    const auto response = client.unary(&ResultStub::SubmitAssignments, request);
    statuses.insert(statuses.end(), response.assignments().begin(), response.assignments().end());
    assignments = assignments.subspan(count);
  }
  return statuses;
}

v1::SubmitResponse plan_worktodo(const Arguments& arguments, const OperatorClient& client) {
  const v1::SubmitAssignmentsRequest rules = read_assignment_rules(arguments);
  const auto statuses = submit_assignments(client, rules, read_all_assignments(arguments));
  v1::SubmitResponse plan;
  v1::Job& joint = *plan.mutable_job();
  for (const v1::AssignmentStatus& status : statuses) {
    if (!status.has_assignment()) continue;
    if (joint.exponent_count() == 0) joint.set_method(status.job().method());
    joint.set_exponent_count(joint.exponent_count() + 1);
    add_amount(status.job().total(), *joint.mutable_total());
    add_amount(status.job().left(), *joint.mutable_left());
  }
  joint.set_description(fmt::format("{} work line{}", joint.exponent_count(),
                                    joint.exponent_count() == 1 ? "" : "s"));
  return plan;
}

ResultLine result_of(const v1::AssignmentStatus& status, const Credit& credit) {
  std::vector<u256> factors;
  for (const v1::Uint128& factor : status.factors()) factors.push_back(from_proto(factor));
  Assignment work = from_proto(status.assignment());
  if (status.has_ended_at_bits()) work.bit_hi = static_cast<int>(status.ended_at_bits());
  return make_result(work, factors, status.range_complete() || status.has_ended_at_bits(),
                     from_unix_time(status.job().finished_at()), credit);
}

void JointAnswer::add(const v1::AssignmentStatus& status) {
  const Assignment work = from_proto(status.assignment());
  if (jobs_.empty()) form_ = work.form;
  if (work.form != form_) mixed_ = true;
  const Block block = work.block();
  for (const v1::Uint128& factor : status.factors()) {
    factors_.insert({block.form.kind(), {block.exponents.span.first, from_proto(factor)}});
  }
  if (jobs_.insert(status.job().id()).second) witness_count_ += status.job().witness_count();
}

void JointAnswer::print(Format format) const {
  Output output(format);
  // The table of Wagstaff numbers names the number in each row, and so suits any mixture.
  FactorTable table(output, mixed_ ? Form::kWagstaff : form_, {},
                    jobs_.empty() ? "No Factor= line was searched." : "No factor.");
  for (const auto& [form, hit] : factors_) table.add(form, hit);
  table.finish();
  if (format == Format::kJson) output.field("witness_count", witness_count_);
  output.finish();
}

void submit_worktodo(const Arguments& arguments, const RpcConnection& connection, int priority,
                     double speed) {
  const Format format = read_format(arguments);
  const OperatorClient client(connection, stop_on_signals());
  if (arguments.given("--dry-run"))
    return print_plan(plan_worktodo(arguments, client), speed, format);
  v1::SubmitAssignmentsRequest rules = read_assignment_rules(arguments);
  rules.set_priority(priority);
  auto statuses = submit_assignments(client, rules, read_all_assignments(arguments));
  const size_t skipped =
      std::erase_if(statuses, [](const auto& status) { return !status.has_assignment(); });
  if (skipped > 0)
    spdlog::info("lines left out because their exponents have a factor: {}", skipped);
  if (arguments.given("--wait")) return wait_for_assignments(client, statuses, format);
  print_queued(statuses, format);
}

}  // namespace bydiv
