#include "cli/advice/command_line.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

#include "formats/text/text.h"

namespace bydiv {
namespace {

std::string shell_word(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return absl::ascii_isalnum(c) || contains("-_.,:/=+^@%", {&c, 1});
  });
  return plain ? word : '\'' + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + '\'';
}

// How many letters must be added, dropped or changed to turn one word into the other.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  for (size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (size_t i = 0; i < a.size(); ++i) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t changed = diagonal + (a[i] == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({changed, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

bool is_option_word(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !absl::ascii_isdigit(word[1]);
}

// The name of the option that the word stands for; the word itself if there is none.
std::string option_meant(const Command& command, const std::string& word) {
  if (word == "-d") return "--device";  // mfaktc's name for it
  std::vector<std::string> names;
  for (const Option& option : command.options) {
    if (option.is_named()) names.push_back(option.name.substr(2));
  }
  const auto name = nearest_name(word.substr(word.starts_with("--") ? 2 : 1), names);
  return name ? "--" + *name : word;
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view word, std::span<const std::string> names) {
  const std::string typed = lower_case(word);
  std::optional<std::string> nearest;
  size_t least = typed.size() <= 2 ? 1 : typed.size() <= 4 ? 2 : 3;  // one more than is allowed
  for (const std::string& name : names) {
    const bool abbreviates = typed.size() >= 3 && name.starts_with(typed);
    const size_t distance = std::min(edit_distance(typed, name), abbreviates ? 1 : least);
    if (distance >= least) continue;
    least = distance;
    nearest = name;
  }
  return nearest;
}

CommandLine::CommandLine(const Command& of_command, std::span<const std::string> words)
    : command(&of_command) {
  bool after_value = false;
  for (size_t i = 0; i < words.size(); ++i) {
    if (!is_option_word(words[i])) {
      if (after_value) named.back().followed_by = positional.size();
      positional.push_back(words[i]);
      after_value = false;
      continue;
    }
    const size_t equals = words[i].find('=');
    Named given{option_meant(*command, words[i].substr(0, equals))};
    const Option* option = declared(given.name);
    const bool takes_value = option == nullptr || !option->is_flag();
    if (equals != std::string::npos) {
      given.value = words[i].substr(equals + 1);
    } else if (takes_value && i + 1 < words.size() && !is_option_word(words[i + 1])) {
      given.value = words[++i];
    }
    after_value = given.value.has_value();
    named.push_back(std::move(given));
  }
}

const Option* CommandLine::declared(std::string_view name) const {
  const auto found = std::ranges::find(command->options, name, &Option::name);
  return found == command->options.end() ? nullptr : &*found;
}

CommandLine::Named* CommandLine::find(std::string_view name) {
  const auto found = std::ranges::find(named, name, &Named::name);
  return found == named.end() ? nullptr : &*found;
}

void CommandLine::move_to(const Command& other) {
  command = &other;
  std::erase_if(named, [&](const Named& option) { return declared(option.name) == nullptr; });
}

std::string CommandLine::text() const {
  std::string line = "bydiv " + command->name;
  for (const std::string& word : positional) line += ' ' + shell_word(word);
  for (const Named& option : named) {
    line += ' ' + shell_word(option.name);
    if (!option.value) continue;
    const Option* kind = declared(option.name);
    line += (kind != nullptr && kind->is_flag() ? '=' : ' ') + shell_word(*option.value);
  }
  return line;
}

}  // namespace bydiv
