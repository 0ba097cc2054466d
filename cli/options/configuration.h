// Values for options that the command line leaves out: from BYDIV_* variables, or else from the
// config file.
#pragma once

#include <map>
#include <span>
#include <string>

#include "cli/options/command.h"

namespace bydiv {

// By Option::name.
using OptionValues = std::map<std::string, Arguments::Value, std::less<>>;

[[nodiscard]] Option config_option();

// BYDIV_LEASE_SECONDS for --lease-seconds.
[[nodiscard]] std::string variable_name(const Option& option);

// Adds to `values`, which holds what the command line gave. Throws InputError for a config file
// that is unreadable, or malformed anywhere.
void add_configured_values(std::span<const Command> commands, const Command& command,
                           OptionValues& values);

}  // namespace bydiv
