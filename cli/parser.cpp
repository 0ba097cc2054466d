// The one file that includes CLI11. It takes every value as text, because its own conversions wrap
// negative numbers and read 010 as octal.
#include "cli/parser.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/options/configuration.h"
#include "common/base/errors.h"
#include "common/base/version.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

void declare_option(CLI::App& app, const Option& option) {
  if (option.is_flag()) {
    app.add_flag(option.name)->description(option.description());
    return;
  }
  // A named option that is required may still come from a variable or the config file.
  CLI::Option* const declared = app.add_option(option.name)
                                    ->description(option.description())
                                    ->type_name(option.placeholder())
                                    ->required(option.required && !option.is_named());
  if (option.repeated) declared->expected(1, -1)->allow_extra_args();
}

void declare_command(CLI::App& program, const Command& command) {
  CLI::App& app = *program.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) declare_option(app, option);
  app.footer(command.examples.empty()
                 ? ""
                 : fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
}

// The placeholder lists an option's fixed words, as in "auto|cpu|gpu|0,2". The user may write them
// in any letter case.
void lower_fixed_word(const Option& option, std::string& text) {
  const std::string word = lower_case(text);
  const std::string listed = '|' + option.placeholder() + '|';
  if (!contains(word, "|") && contains(listed, '|' + word + '|')) text = word;
}

void check_option(const Command& command, const Option& option, const Arguments::Value& value) {
  if (option.required && !value.given) {
    throw InputError(
        fmt::format("{} is required; see 'bydiv {} --help'", option.name, command.name));
  }
  if (value.given && !option.choices.empty() &&
      std::ranges::count(option.choices, value.text) == 0) {
    throw InputError(fmt::format("{}{} '{}' is not one of {}",
                                 value.origin.empty() ? "" : value.origin + ": ", option.name,
                                 value.text, fmt::join(option.choices, ", ")));
  }
}

Arguments read_arguments(const CLI::App& app, std::span<const Command> commands,
                         const Command& command) {
  OptionValues values;
  for (const Option& option : command.options) {
    const CLI::Option& parsed = *app.get_option(option.name);
    if (parsed.empty()) continue;
    values[option.name] =
        option.is_flag() ? Arguments::Value{"", parsed.as<bool>()}
                         : Arguments::Value{parsed.results().back(), true, "", parsed.results()};
  }
  add_configured_values(commands, command, values);
  for (const Option& option : command.options) {
    Arguments::Value& value =
        values.try_emplace(option.name, Arguments::Value{option.fallback}).first->second;
    lower_fixed_word(option, value.text);
    check_option(command, option, value);
  }
  return Arguments(std::move(values));
}

// CLI11 lists surplus arguments backwards.
std::string parse_fault(const CLI::App& program, const CLI::ParseError& error) {
  const std::vector<std::string> surplus = program.remaining(true);
  if (dynamic_cast<const CLI::ExtrasError*>(&error) == nullptr || surplus.empty())
    return error.what();
  const std::string& first = surplus.front();
  if (!program.remaining().empty() && !program.get_subcommands().empty()) {
    return first + " must come after the command";
  }
  if (first.starts_with('-')) return "there is no option " + first;
  return fmt::format("'{}' was not expected", first);
}

}  // namespace

std::optional<Invocation> parse_command_line(std::span<const Command> commands, int argc,
                                             const char* const* argv) {
  CLI::App program("Finds factors of Mersenne numbers 2^p - 1 on GPUs and CPUs.", "bydiv");
  program.set_version_flag("--version", std::string(version_line()));
  program.require_subcommand(0, 1);
  program.get_formatter()->column_width(36);
  program.footer(
      "Examples:\n  bydiv search 66362159 --bits 1:60\n  bydiv search --help\n\n"
      "Exit status: 0 when the work is done, 2 for bad input, 1 for any other failure.");
  for (const Command& command : commands) declare_command(program, command);

  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(commands, argv[1], &Command::name) == 0) {
    throw InputError(fmt::format("'{}' is not a command; see 'bydiv --help'", argv[1]));
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    throw InputError(fmt::format("{}; see 'bydiv {}--help'", parse_fault(program, error),
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }
  for (const Command& command : commands) {
    const CLI::App& app = *program.get_subcommand(command.name);
    if (app.parsed()) return Invocation{&command, read_arguments(app, commands, command)};
  }
  throw InputError("no command was given; see 'bydiv --help'");
}

}  // namespace bydiv
