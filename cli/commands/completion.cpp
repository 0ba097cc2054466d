// Completion for bash, written from the commands' declarations.
#include <fmt/format.h>

#include "cli/commands/commands.h"

namespace bydiv {
namespace {

// The arguments that make compgen offer this option's values, if it has any to offer.
std::string compgen_arguments(const Option& option) {
  std::string words = option.placeholder();
  if (words == "FILE") return "-f";
  if (words == "DIR") return "-d";
  if (words.find('|') == std::string::npos) return "";
  std::ranges::replace(words, '|', ' ');
  return fmt::format("-W '{}'", words);
}

void print_completion_cases(const Command& command) {
  std::string names = "--help";
  std::string positional;
  for (const Option& option : join({command.options, common_options()})) {
    if (!option.is_named()) {
      positional = compgen_arguments(option);
      continue;
    }
    names += " " + option.name;
    if (option.is_flag()) continue;
    fmt::print("    '{} {} '*) offer=({}) ;;\n", command.name, option.name,
               compgen_arguments(option));
  }
  if (!positional.empty()) {
    fmt::print("    '{0} '*' ' | '{0} '*' '[!-]*) offer=({1}) ;;\n", command.name, positional);
  }
  fmt::print("    '{} '*) offer=(-W '{}') ;;\n", command.name, names);
}

void print_completion(const Arguments& /*arguments*/) {
  fmt::print("{}", R"(# Completion of bydiv for bash, as printed by 'bydiv completion'.
_bydiv() {
  local current=$2 previous=$3 command='' offer=()
  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  case "$command $previous ${current:0:1}" in
)");
  std::string names = "--help --version";
  for (const Command& command : all_commands()) {
    print_completion_cases(command);
    names += " " + command.name;
  }
  fmt::print("    ' '*) offer=(-W '{}') ;;\n", names);
  fmt::print("{}", R"(  esac
  mapfile -t COMPREPLY < <(compgen "${offer[@]}" -- "$current")
  [[ ${offer[0]-} != -[fd] ]] || compopt -o filenames 2>/dev/null
  return 0
}
complete -F _bydiv bydiv
)");
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print the script that completes bydiv's command lines in bash",
          .examples = {"source <(bydiv completion)"},
          .run = print_completion};
}

}  // namespace bydiv
