// A subcommand, declared as plain data. Only cli/parser.cpp knows the parsing library.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/math/integers.h"

namespace bydiv {

struct Option {
  std::string name;        // "--db", or "JOB" for a positional argument
  std::string value = {};  // its placeholder in help, such as "FILE"; an option without is a flag
  std::string help = {};
  std::string fallback = {};  // the default, as a user would write it
  std::vector<std::string> choices = {};
  bool required = false;
  bool repeated = false;  // a positional argument that takes any number of words

  [[nodiscard]] bool is_named() const { return name.starts_with("--"); }
  [[nodiscard]] bool is_flag() const { return is_named() && value.empty() && choices.empty(); }
  [[nodiscard]] std::string placeholder() const;  // `value`, or the choices
  [[nodiscard]] std::string description() const;  // `help`, with the default
};

using Options = std::vector<Option>;

[[nodiscard]] Options join(std::initializer_list<Options> groups);

// What the user gave, by Option::name. Asking for an undeclared option is a std::logic_error.
class Arguments {
 public:
  struct Value {
    std::string text;  // the option's fallback unless given
    bool given = false;
    std::string origin =
        {};  // the variable or config line that gave it; empty for the command line
    std::vector<std::string> words = {};  // of a repeated argument
  };

  explicit Arguments(std::map<std::string, Value, std::less<>> values)
      : values_(std::move(values)) {}

  // For a flag: whether it is on.
  [[nodiscard]] bool given(std::string_view name) const { return find(name).given; }
  // Whether it was given on the command line itself, and not by a variable or the config file.
  [[nodiscard]] bool on_command_line(std::string_view name) const {
    return given(name) && find(name).origin.empty();
  }
  [[nodiscard]] const std::string& text(std::string_view name) const { return find(name).text; }

  [[nodiscard]] const std::vector<std::string>& words(std::string_view name) const {
    return find(name).words;
  }

  // These throw InputError if the value is malformed or outside [min, max].
  [[nodiscard]] u64 number(std::string_view name, u64 min, u64 max) const;
  [[nodiscard]] i64 signed_number(std::string_view name, i64 min, i64 max) const;
  [[nodiscard]] double real(std::string_view name, double min, double max) const;

  // The same arguments, with another default for one option.
  [[nodiscard]] Arguments with_fallback(std::string_view name, const std::string& text) const;

  // Throws InputError if more than one of them is given.
  void at_most_one(std::initializer_list<std::string_view> names) const;

  // An error message, followed by the origins of the options that it names.
  [[nodiscard]] std::string with_origins(std::string_view message) const;

 private:
  [[nodiscard]] const Value& find(std::string_view name) const;

  std::map<std::string, Value, std::less<>> values_;
};

struct Command {
  std::string name;
  std::string summary;  // one line
  Options options = {};
  std::vector<std::string> examples = {};  // whole command lines

  // Returning is exit status 0. An InputError is 2, and any other exception 1.
  std::function<void(const Arguments&)> run = {};
};

}  // namespace bydiv
