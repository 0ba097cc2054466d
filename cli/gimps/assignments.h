// GIMPS assignments from the user's side: what `search`, `submit` and `export` share.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "cli/output/output.h"
#include "client/operator_client.h"
#include "formats/gimps/result_line.h"
#include "formats/gimps/worktodo.h"
#include "proto/bydiv/v1/results.pb.h"

namespace bydiv {

[[nodiscard]] Option worktodo_option();

// --user and --computer.
[[nodiscard]] Options credit_options();
[[nodiscard]] Credit read_credit(const Arguments& arguments);

// The form of the numbers in plain Factor= lines, from --form.
[[nodiscard]] Form read_line_form(const Arguments& arguments);

// A request without assignments, from the options of WORK. Throws InputError if those also name
// exponents or a range.
[[nodiscard]] v1::SubmitAssignmentsRequest read_assignment_rules(const Arguments& arguments);

// Submits the assignments under `rules`, and returns a status for each, in order.
[[nodiscard]] std::vector<v1::AssignmentStatus> submit_assignments(
    const OperatorClient& client, const v1::SubmitAssignmentsRequest& rules,
    std::span<const Assignment> assignments);

// With --dry-run: the jobs of all lines of --worktodo, as one.
[[nodiscard]] v1::SubmitResponse plan_worktodo(const Arguments& arguments,
                                               const OperatorClient& client);

// The result line of an assignment whose job is done.
[[nodiscard]] ResultLine result_of(const v1::AssignmentStatus& status, const Credit& credit);

// The answers of finished assignments, printed as that of one job is.
class JointAnswer {
 public:
  void add(const v1::AssignmentStatus& status);
  void print(Format format) const;

 private:
  Form form_;  // of the first line
  bool mixed_ = false;
  std::set<std::pair<Form::Kind, Hit>> factors_;
  std::set<u64> jobs_;
  u64 witness_count_ = 0;
};

// `submit --worktodo`. `speed` is the fleet's, as log_plan() takes it.
void submit_worktodo(const Arguments& arguments, const RpcConnection& connection, int priority,
                     double speed);

}  // namespace bydiv
