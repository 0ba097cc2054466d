#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/gimps/assignments.h"
#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "formats/text/times.h"

namespace bydiv {
namespace {

void run_export(const Arguments& arguments) {
  const Credit credit = read_credit(arguments);
  const double since = arguments.given("--since")
                           ? to_unix_time(parse_time(arguments.text("--since"), "--since"))
                           : 0;
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);
  bool any = false;
  for_each_page(OperatorClient(source.connection()), &ResultStub::ListAssignments, {},
                [&](const v1::ListAssignmentsResponse& page) {
                  for (const v1::AssignmentStatus& status : page.assignments()) {
                    if (status.job().finished_at() < since) continue;
                    std::puts(format_result(result_of(status, credit)).c_str());
                    any = true;
                  }
                  flush_output(stdout);
                });
  if (!any)
    spdlog::warn("nothing to export: only finished lines of a --worktodo file have results");
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Print the result lines of finished GIMPS work",
      .options = join({
          {
              {.name = "--format",
               .help = "The lines of results.json.txt",
               .fallback = "primenet",
               .choices = {"primenet"}},
              {"--since", "TIME", "Only work finished since, such as 2026-01-02 (UTC) or 12h"},
          },
          credit_options(),
          source_options(),
      }),
      .examples = {"bydiv export --format primenet --user NAME > results.json.txt",
                   "bydiv export --since 7d --coordinator localhost:7467"},
      .run = run_export,
  };
}

}  // namespace bydiv
