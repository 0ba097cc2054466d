// Every subcommand. Each is defined in its own file under cli/commands/.
#pragma once

#include <vector>

#include "cli/command.h"

namespace bydiv {

[[nodiscard]] Command bench_command();
[[nodiscard]] Command completion_command();
[[nodiscard]] Command manual_command();
[[nodiscard]] Command selftest_command();

// In the order of `bydiv --help`.
[[nodiscard]] inline std::vector<Command> all_commands() {
  return {
      bench_command(),
      selftest_command(),
      manual_command(),
      completion_command(),
  };
}

}  // namespace bydiv
