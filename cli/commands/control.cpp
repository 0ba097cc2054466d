// The commands that change one thing: drain, retry, lift-quarantine, clear-alarms and compact.
#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/output/fleet_status.h"
#include "cli/running/endpoint.h"
#include "client/operator_client.h"
#include "formats/text/times.h"

namespace bydiv {
namespace {

Options control_options(std::string name, std::string help) {
  return join(
      {{{.name = std::move(name), .help = std::move(help), .required = true}}, source_options()});
}

void run_drain(const Arguments& arguments) {
  const std::string& worker = arguments.text("WORKER");
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kChange);
  const v1::DrainResponse drained = OperatorClient(endpoint.connection()).drain(worker);
  if (drained.devices_that_stay() > 0) {
    spdlog::warn(
        "{} runs bydiv 0.1, which cannot exit on request. Its work is taken back and it gets no "
        "more; stop it with SIGTERM",
        worker);
  } else if (drained.devices() == 0) {
    spdlog::info("{} is not online", worker);
  }
  if (drained.devices() > 0) {
    spdlog::info("devices of {} that now hand back their work and leave: {}", worker,
                 drained.devices());
  }
}

void run_retry(const Arguments& arguments) {
  const u64 id = arguments.number("JOB", 1, all_ones(63));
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

void run_clear_alarms(const Arguments& arguments) {
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kChange);
  const OperatorClient client(endpoint.connection());
  Output output(read_format(arguments));
  begin_alarm_table(output, "No alarms to clear.");
  // An alarm is printed before it is cleared, so that none goes unseen.
  for (u64 left = 1; left > 0;) {
    const FleetStatus status = client.status(OperatorClient::Jobs::kNone);
    print_alarm_rows(status.alarms(), output);
    left = status.alarm_count() - client.clear_alarms(status.alarms_size());
  }
  output.finish();
}

void run_compact(const Arguments& arguments) {
  v1::MergeUnitsRequest request;
  request.set_before(to_unix_time(parse_time(arguments.text("--before"), "--before")));
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kChange);
  const OperatorClient client(endpoint.connection());
  client.require_newer_than_0_1("compact");
  u64 saved = 0;
  for (bool more = true; more;) {
    const v1::MergeUnitsResponse merged = client.merge_units(request);
    saved += merged.rows_saved();
    more = merged.units() > 0;
  }
  spdlog::info("units that were merged into their neighbours: {}", saved);
}

}  // namespace

Command compact_command() {
  return {"compact",
          "Merge finished units now, as a coordinator does after 30 days",
          join({{{"--before", "TIME", "Only units finished before, such as 2026-01-02 (UTC) or 7d",
                  "0s"}},
                source_options()}),
          {"bydiv compact --before 7d --coordinator localhost:7467"},
          run_compact};
}

Command drain_command() {
  return {"drain",
          "Have a worker hand back its work and exit",
          control_options("WORKER", "A worker's name, or the device_id of one device"),
          {"bydiv drain node7 --coordinator localhost:7467"},
          run_drain};
}

Command clear_alarms_command() {
  return {"clear-alarms",
          "Print the alarms that only wait to be read, and take them out of the status",
          join({source_options(), {format_option()}}),
          {"bydiv clear-alarms --coordinator localhost:7467"},
          run_clear_alarms};
}

Command retry_command() {
  return {"retry",
          "Queue a job's set-aside units again",
          control_options("JOB", "Its number, as in 'bydiv status'"),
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
