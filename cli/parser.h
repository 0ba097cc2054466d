#pragma once

#include <optional>
#include <span>

#include "cli/options/command.h"

namespace bydiv {

struct Invocation {
  const Command* command;
  Arguments arguments;
};

// Returns nothing if the user asked for help or the version, which it has then printed.
// Throws InputError for a command line that does not parse.
[[nodiscard]] std::optional<Invocation> parse_command_line(std::span<const Command> commands,
                                                           int argc, const char* const* argv);

}  // namespace bydiv
