// The command that would have worked, for the end of an error message.
#pragma once

#include <span>
#include <string>

#include "cli/options/command.h"
#include "coordinator/store/owner_lock.h"

namespace bydiv {

// For a command line that was refused with `message`: "; try: bydiv search 113 --bits 1:20", or
// nothing if the words show none of the common slips. `words` follow the program's name.
[[nodiscard]] std::string advice_for_slips(std::span<const Command> commands,
                                           std::span<const std::string> words,
                                           std::string_view message);

// For a command line that found its database in use by `owner`: what to do, as text that starts
// with "; ".
[[nodiscard]] std::string advice_for_database_in_use(std::span<const Command> commands,
                                                     std::span<const std::string> words,
                                                     const Owner& owner);

}  // namespace bydiv
