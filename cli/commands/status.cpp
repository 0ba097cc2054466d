#include <fmt/format.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/output/fleet_status.h"
#include "cli/output/quantities.h"
#include "cli/running/endpoint.h"
#include "cli/running/signals.h"
#include "client/operator_client.h"
#include "client/outage.h"

namespace bydiv {
namespace {

// Text without --show is the summary. A table that is asked for, and CSV and JSON, are whole.
bool wants_summary(const Arguments& arguments) {
  return read_format(arguments) == Format::kText && !arguments.given("--show");
}

bool shows(const Arguments& arguments, std::string_view table) {
  return !arguments.given("--show") || arguments.text("--show") == "all" ||
         arguments.text("--show") == table;
}

void print_status(const FleetStatus& status, const Arguments& arguments) {
  if (wants_summary(arguments)) return print_status_summary(status);
  Output output(read_format(arguments));
  if (shows(arguments, "jobs")) print_job_table(status, output);
  if (shows(arguments, "workers")) print_worker_table(status, output);
  if (shows(arguments, "alarms")) print_alarm_table(status, output);
  if (shows(arguments, "events")) print_event_table(status, output);
  if (shows(arguments, "queue")) print_queue_table(status, output);
  output.finish();
}

// A file is opened anew each time: a read-only coordinator may hold what it read at its start.
FleetStatus fetch_status(const Source& source, const Arguments& arguments,
                         const std::stop_token& stop) {
  using Jobs = OperatorClient::Jobs;
  const Endpoint endpoint(source, Endpoint::Access::kRead);
  const Jobs jobs = !wants_summary(arguments) && shows(arguments, "jobs") ? Jobs::kAll
                    : shows(arguments, "queue")                           ? Jobs::kQueued
                                                                          : Jobs::kNone;
  return OperatorClient(endpoint.connection(), stop).status(jobs);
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
      .summary = "Show what is wrong, the queue and when it will be empty, and the workers",
      .options = join({
          source_options(),
          {{.name = "--show",
            .help = "Whole tables, with finished jobs; CSV holds one, by default the jobs",
            .choices = {"all", "jobs", "workers", "alarms", "events", "queue"}},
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
