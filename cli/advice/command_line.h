#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options/command.h"

namespace bydiv {

// The words of a command line, in a form that can be corrected and printed again. Unlike the
// parser, it takes any words.
struct CommandLine {
  struct Named {
    std::string name;
    std::optional<std::string> value = {};
    // A plain word that came straight after the value, by its place in `positional`.
    std::optional<size_t> followed_by = {};
  };

  // `words` are those after the command's name.
  CommandLine(const Command& of_command, std::span<const std::string> words);

  [[nodiscard]] const Option* declared(std::string_view name) const;
  [[nodiscard]] Named* find(std::string_view name);

  // Becomes a line of another command, without the options that it lacks.
  void move_to(const Command& other);

  // "bydiv search 11 --bits 1:9", quoted for a shell.
  [[nodiscard]] std::string text() const;

  const Command* command;
  std::vector<std::string> positional;
  std::vector<Named> named;
};

// The one of `names` that `word` most likely misspells or abbreviates, if any.
[[nodiscard]] std::optional<std::string> nearest_name(std::string_view word,
                                                      std::span<const std::string> names);

}  // namespace bydiv
