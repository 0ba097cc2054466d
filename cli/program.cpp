#include "cli/program.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>

#include "cli/advice/advice.h"
#include "cli/commands/commands.h"
#include "cli/output/logging.h"
#include "cli/output/output.h"
#include "cli/parser.h"
#include "cli/running/embedded_system.h"
#include "client/connection.h"
#include "common/base/errors.h"

namespace bydiv {
namespace {

// A file that is opened takes the lowest free descriptor. If that were 1 or 2, our output or our
// log would be written into the file.
void occupy_closed_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) != stream) {
      throw std::runtime_error("a standard stream is closed, and /dev/null cannot take its place");
    }
  }
}

void run_invocation(const Invocation& invocation) {
  configure_logging(invocation.arguments);
  try {
    invocation.command->run(invocation.arguments);
  } catch (const TimeIsUp& end) {
    spdlog::info("{}", end.what());
  } catch (const DatabaseInUse&) {
    throw;  // it has advice of its own
  } catch (const InputError& error) {
    throw InputError(invocation.arguments.with_origins(error.what()));
  }
}

}  // namespace

int run_program(std::vector<Command> commands, int argc, const char* const* argv) {
  enum { kFailure = 1, kBadInput = 2 };
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  try {
    std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails a write, as a full disk does
    start_logging();
    occupy_closed_standard_streams();
    for (Command& command : commands) command.options = join({command.options, common_options()});
    set_up_grpc();
    if (const auto invocation = parse_command_line(commands, argc, argv)) {
      run_invocation(*invocation);
    }
    flush_output(stdout);
    return 0;
  } catch (const DatabaseInUse& error) {
    spdlog::error("{}{}", error.what(), advice_for_database_in_use(commands, words, error.owner()));
    return kBadInput;
  } catch (const InputError& error) {
    spdlog::error("{}{}", error.what(), advice_for_slips(commands, words, error.what()));
    return kBadInput;
  } catch (const std::exception& error) {
    spdlog::error("{}", error.what());
    return kFailure;
  }
}

}  // namespace bydiv
