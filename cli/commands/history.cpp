// The commands that look back on a fleet: events and report.
#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/output/output.h"
#include "cli/output/quantities.h"
#include "cli/running/endpoint.h"
#include "client/operator_client.h"
#include "common/base/errors.h"
#include "formats/text/text.h"
#include "formats/text/times.h"

namespace bydiv {
namespace {

Options history_options(const Options& own) {
  return join({source_options(),
               {{"--since", "TIME", "Only from then on, such as 2026-01-02 (UTC) or 12h"},
                {"--until", "TIME", "Only before then"},
                {"--worker", "NAME", "Only this worker"}},
               own,
               {format_option()}});
}

template <class Request>
Request read_history_request(const Arguments& arguments) {
  const auto time = [&](std::string_view name) {
    return to_unix_time(parse_time(arguments.text(name), name));
  };
  Request request;
  if (arguments.given("--since")) request.set_since(time("--since"));
  if (arguments.given("--until")) request.set_until(time("--until"));
  if (request.has_until() && request.since() > request.until()) {
    throw InputError("the times are reversed: --since is later than --until");
  }
  if (arguments.given("--worker")) request.set_worker(arguments.text("--worker"));
  return request;
}

void run_events(const Arguments& arguments) {
  auto request = read_history_request<v1::ListEventsRequest>(arguments);
  if (arguments.given("--job")) request.set_job(arguments.number("--job", 1, all_ones(63)));
  if (arguments.given("--last")) request.set_latest(arguments.number("--last", 1, all_ones(63)));
  request.set_warnings_only(arguments.given("--warnings"));
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kRead);
  const OperatorClient client(endpoint.connection());

  v1::ListEventsResponse page = client.events(request);
  request.clear_latest();
  Output output(read_format(arguments));
  output.table("events", {"time", "level", "job", "worker", "event"}, "No events.");
  for (;; page = client.events(request)) {
    for (const v1::Event& event : page.events()) {
      output.row({utc_words(event.time()), event.routine() ? "info" : "warning",
                  event.has_job() ? Cell(event.job()) : Cell(),
                  event.worker().empty() ? Cell() : Cell(event.worker()), event.text()});
      request.set_after(event.id());
    }
    if (!page.more()) break;
  }
  output.finish();
}

void run_report(const Arguments& arguments) {
  using Request = v1::GetFleetReportRequest;
  auto request = read_history_request<Request>(arguments);
  Request::Period period = Request::PERIOD_ALL;
  Request::Period_Parse("PERIOD_" + absl::AsciiStrToUpper(arguments.text("--by")), &period);
  request.set_period(period);
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kRead);
  const v1::GetFleetReportResponse report = OperatorClient(endpoint.connection()).report(request);

  Output output(read_format(arguments));
  output.table("report",
               {"period_start", "worker", "devices", "ghz_days", "factors", "failures",
                "busy_seconds", "idle_seconds"},
               "No worker was online in that time.");
  for (const auto& row : report.rows()) {
    output.row({utc_words(row.period_start()), row.worker(), row.devices(), row.ghz_days(),
                row.factors(), row.failures(),
                Cell(row.busy_seconds()).shown_as(duration_words(row.busy_seconds())),
                Cell(row.idle_seconds()).shown_as(duration_words(row.idle_seconds()))});
  }
  output.finish();
}

}  // namespace

Command events_command() {
  return {"events",
          "List the fleet's history, oldest first",
          history_options({{"--job", "JOB", "Only this job"},
                           {"--warnings", "", "Only what went wrong"},
                           {"--last", "N", "Only the latest so many"}}),
          {"bydiv events --since 12h --coordinator localhost:7467",
           "bydiv events --warnings --worker node7 --db fleet.db"},
          run_events};
}

Command report_command() {
  return {"report",
          "Sum up each worker's GHz-days, factors, failures and idle time",
          history_options({{.name = "--by",
                            .help = "A row for each such period, in UTC; weeks start on Monday",
                            .fallback = "all",
                            .choices = {"all", "hour", "day", "week", "month"}}}),
          {"bydiv report --by day --since 7d --coordinator localhost:7467"},
          run_report};
}

}  // namespace bydiv
