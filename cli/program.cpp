#include "cli/program.h"

#include <spdlog/spdlog.h>

#include <csignal>

#include "cli/commands/commands.h"
#include "cli/output/logging.h"
#include "cli/output/output.h"
#include "cli/parser.h"
#include "cli/running/embedded_system.h"
#include "client/connection.h"
#include "common/base/errors.h"

namespace bydiv {
namespace {

void run_invocation(const Invocation& invocation) {
  configure_logging(invocation.arguments);
  try {
    invocation.command->run(invocation.arguments);
  } catch (const TimeIsUp& end) {
    spdlog::info("{}", end.what());
  } catch (const InputError& error) {
    throw InputError(invocation.arguments.with_origins(error.what()));
  }
}

}  // namespace

int run_program(std::vector<Command> commands, int argc, const char* const* argv) {
  enum { kFailure = 1, kBadInput = 2 };
  try {
    std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails a write, as a full disk does
    start_logging();
    for (Command& command : commands) command.options = join({command.options, common_options()});
    set_up_grpc();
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
