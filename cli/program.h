#pragma once

#include <vector>

#include "cli/command.h"

namespace bydiv {

// The options that every command gets.
[[nodiscard]] Options common_options();

// Runs the command that the arguments name, and turns its outcome into the exit status.
[[nodiscard]] int run_program(std::vector<Command> commands, int argc, const char* const* argv);

}  // namespace bydiv
