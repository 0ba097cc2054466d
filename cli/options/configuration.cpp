#include "cli/options/configuration.h"

#include <fmt/core.h>

#include <cstdlib>

#include "formats/text/line_reader.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Options that exclude each other. Giving one hides the others in weaker sources, so that --db on
// the command line beats BYDIV_COORDINATOR.
bool are_rivals(std::string_view a, std::string_view b) {
  static const std::vector<std::vector<std::string_view>> groups = {
      {"--db", "--coordinator"},
      {"--credentials", "--insecure"},
      {"--bits", "--k", "--divisors", "--worktodo"},
      {"EXPONENTS", "--exponents-file", "--worktodo"},
  };
  return std::ranges::any_of(groups, [&](const auto& group) {
    return std::ranges::count(group, a) != 0 && std::ranges::count(group, b) != 0;
  });
}

void add_weaker(OptionValues& values, OptionValues weaker) {
  std::erase_if(weaker, [&](const auto& candidate) {
    return std::ranges::any_of(values, [&](const auto& stronger) {
      return stronger.second.given && are_rivals(stronger.first, candidate.first);
    });
  });
  values.merge(weaker);
}

Arguments::Value configured_value(const Option& option, std::string_view text, std::string origin) {
  if (!option.is_flag()) return {std::string(text), true, std::move(origin)};
  const std::string word = lower_case(text);
  const bool on = word == "true" || word == "yes" || word == "on" || word == "1";
  if (!on && word != "false" && word != "no" && word != "off" && word != "0") {
    throw InputError(
        fmt::format("{}: {} is true or false, not '{}'", origin, option.name, excerpt(text)));
  }
  return {"", on, std::move(origin)};
}

// An empty variable counts as unset.
OptionValues read_variables(const Command& command) {
  OptionValues values;
  for (const Option& option : command.options) {
    if (!option.is_named()) continue;
    const std::string name = variable_name(option);
    const char* const text = std::getenv(name.c_str());
    if (text != nullptr && *text != '\0')
      values[option.name] = configured_value(option, text, name);
  }
  return values;
}

const Option* find_option(const Command& command, std::string_view name) {
  const auto found = std::ranges::find(command.options, name, &Option::name);
  return found == command.options.end() ? nullptr : &*found;
}

// "lease-seconds", "--lease-seconds", "Lease_Seconds" and "BYDIV_LEASE_SECONDS" are one option.
std::string option_name_of(std::string_view key) {
  std::string name = lower_case(trim(key));
  std::ranges::replace(name, '_', '-');
  if (name.starts_with("bydiv-")) name.erase(0, 6);
  return name.starts_with("--") ? name : "--" + name;
}

// A comment starts with # at the start of a line or after a blank, outside a quoted value.
std::string_view without_comment(std::string_view line) {
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '#' && (i == 0 || absl::ascii_isblank(line[i - 1]))) return line.substr(0, i);
    if ((line[i] == '"' || line[i] == '\'') && trim(line.substr(0, i)).ends_with('=')) {
      i = std::min(line.find(line[i], i + 1), line.size());
    }
  }
  return line;
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

// NAME = VALUE lines: at the top for every command that has the option, or under [COMMAND].
class ConfigFile {
 public:
  ConfigFile(std::span<const Command> commands, const Command& command, const std::string& path)
      : commands_(commands), command_(command), lines_(path) {
    while (const auto raw = lines_.next()) {
      const std::string_view line = trim(without_comment(*raw));
      if (line.empty() || line.front() == ';') continue;
      if (line.front() == '[' && line.back() == ']') {
        begin_section(lower_case(trim(line.substr(1, line.size() - 2))));
      } else {
        read_setting(line);
      }
    }
  }

  [[nodiscard]] const OptionValues& for_all() const { return for_all_; }
  [[nodiscard]] const OptionValues& for_command() const { return for_command_; }

 private:
  void begin_section(const std::string& name) {
    const auto found = std::ranges::find(commands_, name, &Command::name);
    if (found == commands_.end()) {
      throw lines_.error(fmt::format("[{}] is not a command of bydiv", excerpt(name)));
    }
    section_ = &*found;
  }

  void read_setting(std::string_view line) {
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
      throw lines_.error(fmt::format("'{}' is neither NAME = VALUE nor [COMMAND]", excerpt(line)));
    }
    const std::string name = option_name_of(line.substr(0, equals));
    check_name(name);
    const Option* option = find_option(command_, name);
    const std::string_view text = without_quotes(trim(line.substr(equals + 1)));
    if (option == nullptr || text.empty() || (section_ != nullptr && section_ != &command_)) return;

    const std::string origin = fmt::format("{}, line {}", lines_.name(), lines_.line_number());
    OptionValues& values = section_ == nullptr ? for_all_ : for_command_;
    const auto [earlier, is_new] = values.emplace(name, configured_value(*option, text, origin));
    if (!is_new)
      throw lines_.error(fmt::format("{} is already set at {}", name, earlier->second.origin));
  }

  void check_name(const std::string& name) const {
    if (name == config_option().name) throw lines_.error("a config file cannot name another");
    const auto has_it = [&](const Command& command) {
      return find_option(command, name) != nullptr;
    };
    if (section_ != nullptr ? has_it(*section_) : std::ranges::any_of(commands_, has_it)) return;
    throw lines_.error(fmt::format("bydiv{} has no option {}",
                                   section_ != nullptr ? " " + section_->name : "", excerpt(name)));
  }

  std::span<const Command> commands_;
  const Command& command_;
  LineReader lines_;
  const Command* section_ = nullptr;
  OptionValues for_all_, for_command_;
};

}  // namespace

Option config_option() {
  return {"--config", "FILE",
          "NAME = VALUE lines for options that neither the command line nor a BYDIV_NAME variable "
          "sets"};
}

std::string variable_name(const Option& option) {
  std::string name = "BYDIV_" + upper_case(option.name.substr(2));
  std::ranges::replace(name, '-', '_');
  return name;
}

void add_configured_values(std::span<const Command> commands, const Command& command,
                           OptionValues& values) {
  add_weaker(values, read_variables(command));
  if (const auto path = values.find(config_option().name); path != values.end()) {
    const ConfigFile file(commands, command, path->second.text);
    add_weaker(values, file.for_command());
    add_weaker(values, file.for_all());
  }
}

}  // namespace bydiv
