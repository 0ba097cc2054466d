#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "cli/commands/commands.h"
#include "cli/output/quantities.h"
#include "cli/running/endpoint.h"
#include "cli/running/job_following.h"
#include "cli/running/signals.h"
#include "client/outage.h"

namespace bydiv {
namespace {

using FleetStatus = v1::GetStatusResponse;

Cell k_rate_cell(const v1::Amount& rate) {
  return Cell(rate.k()).shown_as(quantity_words(rate.k()));
}

Cell credit_rate_cell(const v1::Amount& rate) { return rate.ghz_days() * 86'400; }

void print_job_table(const FleetStatus& status, Output& output) {
  output.table("jobs",
               {"job", "state", "priority", "progress", "time_left", "k_per_second",
                "ghz_days_per_day", "factors", "work"},
               "No jobs.");
  for (const v1::Job& job : status.jobs()) {
    const double done = job_progress(job);
    output.row({job.id(), state_name(job), job.priority(),
                Cell(done).shown_as(fmt::format("{:.1f}%", std::floor(done * 1000) / 10)),
                job.has_seconds_left()
                    ? Cell(job.seconds_left()).shown_as(duration_words(job.seconds_left()))
                    : Cell(),
                k_rate_cell(job.rate()), credit_rate_cell(job.rate()), job.new_factor_count(),
                job.description()});
  }
}

void print_worker_table(const FleetStatus& status, Output& output) {
  output.table("workers",
               {"worker", "state", "last_seen", "k_per_second", "ghz_days_per_day", "units",
                "audits_passed", "device", "device_id"},
               "No workers.");
  for (const v1::Device& device : status.devices()) {
    const double ago = std::max(std::round(status.now() - device.last_seen()), 0.0);
    output.row({device.worker_name(), state_name(device),
                Cell(utc_words(device.last_seen()))
                    .shown_as(ago == 0 ? "now" : duration_words(ago) + " ago"),
                k_rate_cell(device.rate()), credit_rate_cell(device.rate()), device.units(),
                device.audits_passed(), device.device_name(), device.device_id()});
  }
}

// All that waits for an operator.
void print_alarm_table(const FleetStatus& status, Output& output) {
  output.table("alarms", {"alarm", "subject", "cause"}, "No alarms.");
  if (!status.storage_error().empty()) output.row({"storage", "database", status.storage_error()});
  for (const v1::Device& device : status.devices()) {
    if (device.state() != v1::Device::STATE_QUARANTINED) continue;
    output.row({"quarantined", device.device_id(), device.quarantine_reason()});
  }
  for (const v1::SetAsideUnit& unit : status.set_aside()) {
    output.row({"set aside", fmt::format("job {}: {}", unit.job(), unit.description()),
                fmt::format("failed {} times, last with: {}", unit.failures(), unit.last_error())});
  }
}

void print_event_table(const FleetStatus& status, Output& output) {
  output.table("events", {"time", "event"}, "No events.");
  for (const v1::Event& event : status.events())
    output.row({utc_words(event.time()), event.text()});
}

bool shows(const Arguments& arguments, std::string_view table) {
  return arguments.text("--show") == "all" || arguments.text("--show") == table;
}

void print_status(const FleetStatus& status, const Arguments& arguments) {
  Output output(read_format(arguments));
  if (shows(arguments, "jobs")) print_job_table(status, output);
  if (shows(arguments, "workers")) print_worker_table(status, output);
  if (shows(arguments, "alarms")) print_alarm_table(status, output);
  if (shows(arguments, "events")) print_event_table(status, output);
  output.finish();
}

// A file is opened anew each time: a read-only coordinator may hold what it read at its start.
FleetStatus fetch_status(const Source& source, const Arguments& arguments,
                         const std::stop_token& stop) {
  const Endpoint endpoint(source, Endpoint::Access::kRead);
  const OperatorClient client(endpoint.connection(), stop);
  return shows(arguments, "jobs") ? client.status() : client.status(OperatorClient::Jobs::kNone);
}

void watch_status(const Source& source, const Arguments& arguments) {
  const Seconds interval(arguments.real("--interval", 0.1, 86'400));
  const bool text = read_format(arguments) == Format::kText;
  const bool redraw = text && isatty(STDOUT_FILENO) == 1;
  const std::stop_token stop = stop_on_signals();
  try {
    do {
      FleetStatus status;
      retry_through_outage([&] { status = fetch_status(source, arguments, stop); }, stop);
      if (text) fmt::print("{}{}\n\n", redraw ? "\x1b[H\x1b[2J" : "\n", utc_words(status.now()));
      print_status(status, arguments);
    } while (sleep_unless_stopped(interval, stop));
  } catch (const CallError& error) {
    if (error.kind() != CallError::Kind::kStopped) throw;
  }
}

void run_status(const Arguments& arguments) {
  const Source source = read_source(arguments);
  if (arguments.given("--watch")) return watch_status(source, arguments);
  print_status(fetch_status(source, arguments, {}), arguments);
}

}  // namespace

Command status_command() {
  return {
      .name = "status",
      .summary = "Show jobs, workers, alarms and recent events",
      .options = join({
          source_options(),
          {{.name = "--show",
            .help = "One table only; CSV holds one, by default the jobs",
            .fallback = "all",
            .choices = {"all", "jobs", "workers", "alarms", "events"}},
           {"--watch", "", "Show it again and again, until interrupted"},
           {"--interval", "SECONDS", "The pause of --watch", "2"},
           format_option()},
      }),
      .examples = {"bydiv status --coordinator localhost:7467 --watch",
                   "bydiv status --db fleet.db --show workers --format csv"},
      .run = run_status,
  };
}

}  // namespace bydiv
