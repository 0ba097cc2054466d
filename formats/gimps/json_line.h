#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bydiv {

// The values in one line of JSON, as text, so that a number of any size stays exact. A member is
// named by its path in lower case, such as "program.name". Null counts as absent.
class JsonLine {
 public:
  // Throws InputError unless the text is one JSON object, of at most 64 KiB and 16 levels, in which
  // no member appears twice.
  explicit JsonLine(std::string_view text);

  [[nodiscard]] bool has(std::string_view path) const { return members_.contains(path); }

  // A string, a number, "true" or "false"; empty if absent. Throws InputError for an array.
  [[nodiscard]] std::string text(std::string_view path) const;

  // These two are for numbers, which programs write with or without quotes: one value, or each
  // value of an array. They throw InputError for a bare number with a point or an exponent, which
  // may have been rounded.
  [[nodiscard]] std::string exact(std::string_view path) const;
  [[nodiscard]] std::vector<std::string> exact_list(std::string_view path) const;

 private:
  class Reader;
  struct Member {
    std::vector<std::string> values;
    bool is_array = false;
    bool is_inexact = false;  // it holds a fraction, or an array or object within its array
  };

  std::map<std::string, Member, std::less<>> members_;
};

}  // namespace bydiv
