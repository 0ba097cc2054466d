// The one file that includes CLI11. It takes every value as text, because its own conversions wrap
// negative numbers and read 010 as octal.
#include "cli/parser.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "common/errors.h"
#include "common/version.h"

namespace bydiv {
namespace {

bool is_flag(const Option& option) {
  return option.name.starts_with("--") && option.value.empty() && option.choices.empty();
}

std::string placeholder(const Option& option) {
  return option.choices.empty() ? option.value : fmt::to_string(fmt::join(option.choices, "|"));
}

void declare_option(CLI::App& app, const Option& option) {
  const std::string help = option.fallback.empty()
                               ? option.help
                               : fmt::format("{} (default: {})", option.help, option.fallback);
  if (is_flag(option)) {
    app.add_flag(option.name)->description(help);
    return;
  }
  app.add_option(option.name)
      ->description(help)
      ->type_name(placeholder(option))
      ->required(option.required);
}

void declare_command(CLI::App& program, const Command& command) {
  CLI::App& app = *program.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) declare_option(app, option);
  app.footer(command.examples.empty()
                 ? ""
                 : fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
}

Arguments::Value read_option(const CLI::App& app, const Option& option) {
  const CLI::Option& parsed = *app.get_option(option.name);
  if (parsed.empty()) return {option.fallback, false};
  if (is_flag(option)) return {"", parsed.as<bool>()};
  const std::string& text = parsed.results().back();
  if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
    throw InputError(fmt::format("{} '{}' is not one of {}", option.name, text,
                                 fmt::join(option.choices, ", ")));
  }
  return {text, true};
}

Arguments read_arguments(const CLI::App& app, const Command& command) {
  std::map<std::string, Arguments::Value, std::less<>> values;
  for (const Option& option : command.options) values[option.name] = read_option(app, option);
  return Arguments(std::move(values));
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

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    throw InputError(fmt::format("{}; see 'bydiv {}--help'", error.what(),
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }
  for (const Command& command : commands) {
    const CLI::App& app = *program.get_subcommand(command.name);
    if (app.parsed()) return Invocation{&command, read_arguments(app, command)};
  }
  throw InputError("no command was given; see 'bydiv --help'");
}

}  // namespace bydiv
