#include "cli/commands/commands.h"
#include "cli/gimps/assignments.h"
#include "cli/gimps/worktodo_search.h"
#include "cli/options/source_options.h"
#include "cli/options/work_options.h"
#include "cli/running/embedded_system.h"
#include "cli/running/job_following.h"
#include "cli/running/signals.h"
#include "coordinator/service/coordinator.h"

namespace bydiv {
namespace {

// `search --dry-run`. It neither changes the database nor creates one.
void plan_search(const Arguments& arguments) {
  const std::filesystem::path database = read_database_path(arguments);
  std::error_code unknown;
  const bool exists = std::filesystem::exists(database, unknown);
  Coordinator coordinator({.database = exists ? database : ":memory:", .read_only = exists});
  const OperatorClient client{RpcConnection(coordinator.channel())};
  const v1::SubmitResponse plan = arguments.given("--worktodo")
                                      ? plan_worktodo(arguments, client)
                                      : client.dry_run(read_work(arguments));
  double speed = 0;
  for (const auto& engine : open_engines(choose_devices(arguments))) {
    speed += engine->speed(engine->arithmetic());
  }
  print_plan(plan, speed, read_format(arguments));
}

void run_search(const Arguments& arguments) {
  if (arguments.given("--dry-run")) return plan_search(arguments);
  if (arguments.given("--worktodo")) return search_worktodo(arguments);
  const Work work = read_work(arguments);
  EmbeddedSystem system(arguments);
  // Unlike the system's own client, this one outlasts the time limit.
  const OperatorClient client(RpcConnection(system.coordinator().channel()), stop_on_signals());
  try {
    print_answer(client, system.search(work), read_format(arguments));
  } catch (const TimeIsUp&) {
    const v1::Job job = client.submit(work).job();
    print_answer(client, job, read_format(arguments));
    if (job.state() != v1::Job::STATE_DONE) throw;
  }
}

}  // namespace

Command search_command() {
  return {
      .name = "search",
      .summary = "Search a range on this machine; the same command resumes it",
      .options = join({work_options(),
                       {worktodo_option()},
                       credit_options(),
                       EmbeddedSystem::options(),
                       {format_option()}}),
      .examples =
          {
              "bydiv search 66362159 --bits 1:60",
              "bydiv search M140000041 --bits 75:76 --device gpu --gpu-load 60 --time-limit 8h",
              "bydiv search 4e9:4.1e9 --bits 1:48 --stop-at-first --format csv > factors.csv",
              "bydiv search 4e9:4.1e9 --depth 60 --time-limit 1h",
              "bydiv search --exponents-file survivors.csv --k 1:1e9",
              "bydiv search --worktodo worktodo.txt --http 8080",
              "bydiv search 2:200 --composite --divisors 2:2^24",
              "bydiv search W1000003 --bits 1:64",
              "bydiv search MM127 --k 1:1e9",
              "bydiv search fermat --n 30:40 --k 1:1e8",
              "bydiv search 332200007 --bits 80:90 --dry-run",
          },
      .run = run_search,
  };
}

}  // namespace bydiv
