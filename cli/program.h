#pragma once

#include <vector>

#include "cli/options/command.h"

namespace bydiv {

// Runs the command that the arguments name, and turns its outcome into the exit status.
[[nodiscard]] int run_program(std::vector<Command> commands, int argc, const char* const* argv);

}  // namespace bydiv
