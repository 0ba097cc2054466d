#include "cli/program.h"

#include <spdlog/spdlog.h>

#include <csignal>

#include "cli/logging.h"
#include "cli/output.h"
#include "cli/parser.h"
#include "cli/presets.h"
#include "common/errors.h"
#include "worker/connection.h"

namespace bydiv {
namespace {

void run_invocation(const Invocation& invocation) {
  configure_logging(invocation.arguments);
  try {
    invocation.command->run(invocation.arguments);
  } catch (const InputError& error) {
    throw InputError(invocation.arguments.with_origins(error.what()));
  }
}

}  // namespace

Options common_options() { return join({{config_option()}, logging_options()}); }

int run_program(std::vector<Command> commands, int argc, const char* const* argv) {
  constexpr int kFailure = 1;
  constexpr int kBadInput = 2;
  try {
    std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails a write, as a full disk does
    start_logging();
    for (Command& command : commands) command.options = join({command.options, common_options()});
    log_grpc_as_debug();
    if (const auto invocation = parse_command_line(commands, argc, argv)) {
      run_invocation(*invocation);
    }
    flush_output(stdout);
    return 0;
  } catch (const InputError& error) {
    spdlog::error("{}", error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    spdlog::error("{}", error.what());
    return kFailure;
  }
}

}  // namespace bydiv
