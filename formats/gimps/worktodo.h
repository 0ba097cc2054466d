// The text of a GIMPS worktodo file.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/assignment.h"

namespace bydiv {

struct Worktodo {
  std::vector<Assignment> assignments;  // in the file's order, without repeats
  std::vector<std::string> faults;      // "FILE, line N: cause" for each bad work line
};

// Reads every line that parse_work_line() knows, and passes over all others. `form` is that of
// a plain Factor= line.
[[nodiscard]] Worktodo parse_worktodo(std::string_view content, std::string_view name,
                                      Form form = {});

// `content` less the lines that ask for one of `finished`. Every other byte stays.
[[nodiscard]] std::string without_assignments(std::string_view content,
                                              const std::set<Assignment>& finished, Form form);

// `content`, then the lines of `added`.
[[nodiscard]] std::string with_lines_added(std::string_view content, std::string_view added);

}  // namespace bydiv
