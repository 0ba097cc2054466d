// The text of a GIMPS worktodo file.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/gimps/assignment.h"

namespace bydiv {

struct Worktodo {
  std::vector<Assignment> assignments;  // in the file's order, without repeats
  std::vector<std::string> faults;      // "FILE, line N: cause" for each bad work line
};

// Reads every line that parse_work_line() knows, and passes over all others. `form` is that of
// a plain Factor= line.
[[nodiscard]] Worktodo parse_worktodo(std::string_view content, std::string_view name,
                                      Form form = {});

// What is left of a line's work: all of it, its upper bit levels, or nothing.
using RestOfLine = std::function<std::optional<Assignment>(const Assignment&)>;

// `content` with each work line cut down to its rest, or gone. Every other byte stays.
[[nodiscard]] std::string with_lines_advanced(std::string_view content, Form form,
                                              const RestOfLine& rest_of);

// `content`, then the lines of `added`.
[[nodiscard]] std::string with_lines_added(std::string_view content, std::string_view added);

}  // namespace bydiv
