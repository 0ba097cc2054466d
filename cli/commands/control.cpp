// The three commands that change one thing: cancel, retry and lift-quarantine.
#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/running/endpoint.h"
#include "client/operator_client.h"

namespace bydiv {
namespace {

Options control_options(std::string name, std::string help) {
  return join(
      {{{.name = std::move(name), .help = std::move(help), .required = true}}, source_options()});
}

Options job_control_options() { return control_options("JOB", "Its number, as in 'bydiv status'"); }

u64 read_job_number(const Arguments& arguments) { return arguments.number("JOB", 1, all_ones(63)); }

void run_cancel(const Arguments& arguments) {
  const u64 id = read_job_number(arguments);
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kChange);
  const v1::Job job = OperatorClient(endpoint.connection()).cancel(id);
  spdlog::info("job {} ({}) {}", id, job.description(),
               job.state() == v1::Job::STATE_DONE ? "was already done" : "is cancelled");
}

void run_retry(const Arguments& arguments) {
  const u64 id = read_job_number(arguments);
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kChange);
  spdlog::info("set-aside units of job {} queued again: {}", id,
               OperatorClient(endpoint.connection()).retry(id));
}

void run_lift_quarantine(const Arguments& arguments) {
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kChange);
  const u32 devices =
      OperatorClient(endpoint.connection()).lift_quarantine(arguments.text("DEVICE"));
  spdlog::info("devices released from quarantine: {}{}", devices,
               devices > 0 ? "; they take work once their worker starts again" : "");
}

}  // namespace

Command cancel_command() {
  return {"cancel",
          "Stop a job; what it has searched and found stays",
          job_control_options(),
          {"bydiv cancel 3 --coordinator localhost:7467"},
          run_cancel};
}

Command retry_command() {
  return {"retry",
          "Queue a job's set-aside units again",
          job_control_options(),
          {"bydiv retry 3 --coordinator localhost:7467"},
          run_retry};
}

Command lift_quarantine_command() {
  return {"lift-quarantine",
          "Let a quarantined device take work again",
          control_options("DEVICE", "A device_id from 'bydiv status', or a worker's name"),
          {"bydiv lift-quarantine node7 --coordinator localhost:7467"},
          run_lift_quarantine};
}

}  // namespace bydiv
