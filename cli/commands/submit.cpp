
#include "cli/commands/commands.h"
#include "cli/gimps/assignments.h"
#include "cli/options/work_options.h"
#include "cli/running/endpoint.h"
#include "cli/running/job_following.h"
#include "cli/running/signals.h"
#include "common/limits.h"

namespace bydiv {
namespace {

double fleet_speed(const OperatorClient& client) {
  double speed = 0;
  const v1::GetStatusResponse status = client.status(OperatorClient::Jobs::kNone);
  for (const v1::Device& device : status.devices()) {
    if (device.state() == v1::Device::STATE_IDLE || device.state() == v1::Device::STATE_WORKING) {
      speed += device.rate().cost();
    }
  }
  return speed;
}

void wait_for_answer(const RpcConnection& connection, const v1::SubmitResponse& submitted,
                     Format format) {
  const OperatorClient client(connection, stop_on_signals());
  try {
    print_answer(client, follow_job(client, submitted), format);
  } catch (const CallError& error) {
    if (error.kind() != CallError::Kind::kStopped) throw;
    throw std::runtime_error(fmt::format(
        "interrupted; job {} goes on, and the same command waits for it", submitted.job().id()));
  }
}

void run_submit(const Arguments& arguments) {
  const auto priority =
      static_cast<int>(arguments.signed_number("--priority", -kMaxPriority, kMaxPriority));
  const Format format = read_format(arguments);
  const RpcConnection connection = connect_to(read_remote(arguments));
  const OperatorClient client(connection);
  if (arguments.given("--worktodo")) {
    return submit_worktodo(arguments, connection, priority, fleet_speed(client));
  }
  const Work work = read_work(arguments);
  const double speed = fleet_speed(client);
  if (arguments.given("--dry-run")) return print_plan(client.dry_run(work), speed, format);

  const v1::SubmitResponse submitted = client.submit(work, priority);
  const v1::Job& job = submitted.job();
  if (job.state() != v1::Job::STATE_DONE) log_plan(job, speed);
  if (arguments.given("--wait")) return wait_for_answer(connection, submitted, format);
  print_record(format, {{"job", job.id()},
                        {"work", job.description()},
                        {"state", state_name(job)},
                        {"already_known", submitted.already_known()}});
}

}  // namespace

Command submit_command() {
  return {
      .name = "submit",
      .summary = "Queue a range on a coordinator; the same range again adds no work",
      .options = join({
          work_options(),
          {worktodo_option()},
          remote_options(true),
          {{"--priority", "N", "Higher runs first", "0"},
           {"--wait", "", "Show progress until the job is done, then print its factors"},
           format_option()},
      }),
      .examples = {"bydiv submit 140000041 --bits 75:78 --coordinator localhost:7467",
                   "bydiv submit 1e9:1e10 --bits 1:64 --stop-at-first --priority -1 "
                   "--coordinator localhost:7467",
                   "bydiv submit 66362159 --bits 1:60 --wait --coordinator head:7467 "
                   "--credentials keys/operator.credentials"},
      .run = run_submit,
  };
}

}  // namespace bydiv
