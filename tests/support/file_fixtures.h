// Scratch files, and the ways in which people save the same one.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "common/base/errors.h"
#include "tests/support/harness.h"

namespace bydiv {

class FolderTest : public testing::Test {
 protected:
  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] bool exists(const std::string& name) const {
    return std::filesystem::exists(path(name));
  }

  std::string write(const std::string& name, std::string_view content) const {
    test::write_file(path(name), content);
    return path(name);
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    return test::read_file(path(name));
  }

 private:
  test::TempDir folder_;
};

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// Forms of a file of lines that must all read alike, by name.
inline std::map<std::string, std::string> saved_forms(const std::string& clean) {
  std::string upper = clean;
  std::string lower = clean;
  for (char& c : upper) c = static_cast<char>(std::toupper(c));
  for (char& c : lower) c = static_cast<char>(std::tolower(c));
  return {{"clean", clean},
          {"CRLF", replaced(clean, "\n", "\r\n")},
          {"CR", replaced(clean, "\n", "\r")},
          {"byte-order mark", "\xEF\xBB\xBF" + clean},
          {"no final newline", clean.substr(0, clean.size() - 1)},
          {"upper case", upper},
          {"lower case", lower},
          {"empty rows", "\n" + replaced(clean, "\n", "\n \n")},
          {"trailing blanks", replaced(clean, "\n", " \t\n")},
          {"title", "Results of the lab in 2026\n\n" + clean}};
}

// As saved_forms, for a table with commas and no quotes.
inline std::map<std::string, std::string> saved_table_forms(const std::string& clean) {
  auto forms = saved_forms(clean);
  const std::string quoted = '"' + replaced(replaced(clean, ",", "\",\""), "\n", "\"\n\"");
  forms.insert({{"semicolons", replaced(clean, ",", ";")},
                {"tabs", replaced(clean, ",", "\t")},
                {"blanks", replaced(clean, ",", " , ")},
                {"quotes", quoted.substr(0, quoted.size() - 1)},
                {"empty column", replaced(clean, "\n", ",\n")},
                {"rows of separators", clean + ",,\n"},
                {"comments", "# 100 rows\n" + clean + "# end\n"}});
  return forms;
}

// The message of the InputError that `action` throws.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace bydiv
