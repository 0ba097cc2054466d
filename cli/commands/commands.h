// Every subcommand. Each is defined in its own file under cli/commands/.
#pragma once

#include <vector>

#include "cli/options/command.h"
#include "cli/options/configuration.h"
#include "cli/output/logging.h"

namespace bydiv {

[[nodiscard]] Command backup_command();
[[nodiscard]] Command bench_command();
[[nodiscard]] Command cancel_command();
[[nodiscard]] Command clear_alarms_command();
[[nodiscard]] Command compact_command();
[[nodiscard]] Command completion_command();
[[nodiscard]] Command coordinator_command();
[[nodiscard]] Command coverage_command();
[[nodiscard]] Command credentials_command();
[[nodiscard]] Command drain_command();
[[nodiscard]] Command events_command();
[[nodiscard]] Command export_command();
[[nodiscard]] Command gimps_command();
[[nodiscard]] Command import_command();
[[nodiscard]] Command levels_command();
[[nodiscard]] Command lift_quarantine_command();
[[nodiscard]] Command manual_command();
[[nodiscard]] Command pause_command();
[[nodiscard]] Command priority_command();
[[nodiscard]] Command report_command();
[[nodiscard]] Command results_command();
[[nodiscard]] Command resume_command();
[[nodiscard]] Command retry_command();
[[nodiscard]] Command search_command();
[[nodiscard]] Command selftest_command();
[[nodiscard]] Command status_command();
[[nodiscard]] Command submit_command();
[[nodiscard]] Command survivors_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command worker_command();

// The options that every command gets.
[[nodiscard]] inline Options common_options() {
  return join({{config_option()}, logging_options()});
}

// In the order of `bydiv --help`.
[[nodiscard]] inline std::vector<Command> all_commands() {
  return {
      search_command(),  gimps_command(),       coordinator_command(),     worker_command(),
      submit_command(),  status_command(),      events_command(),          report_command(),
      pause_command(),   resume_command(),      priority_command(),        cancel_command(),
      drain_command(),   retry_command(),       lift_quarantine_command(), clear_alarms_command(),
      results_command(), coverage_command(),    survivors_command(),       levels_command(),
      import_command(),  export_command(),      backup_command(),          compact_command(),
      verify_command(),  credentials_command(), bench_command(),           selftest_command(),
      manual_command(),  completion_command(),
  };
}

}  // namespace bydiv
