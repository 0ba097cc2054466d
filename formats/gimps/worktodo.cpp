#include "formats/gimps/worktodo.h"

#include <fmt/format.h>

#include <optional>
#include <set>

#include "common/base/errors.h"
#include "formats/gimps/work_line.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Cuts the first line, with its end, off `text`.
std::string_view take_line(std::string_view& text) {
  size_t end = text.find_first_of("\r\n");
  end = end == std::string_view::npos ? text.size()
                                      : end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end);
  return line;
}

std::optional<Assignment> work_if_sound(std::string_view line, Form form) {
  try {
    return parse_work_line(line, form);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

Worktodo parse_worktodo(std::string_view content, std::string_view name, Form form) {
  Worktodo worktodo;
  std::set<Assignment> seen;
  for (u64 number = 1; !content.empty(); ++number) {
    try {
      std::optional<Assignment> work = parse_work_line(take_line(content), form);
      if (work && seen.insert(*work).second) worktodo.assignments.push_back(std::move(*work));
    } catch (const InputError& fault) {
      worktodo.faults.push_back(fmt::format("{}, line {}: {}", name, number, fault.what()));
    }
  }
  return worktodo;
}

std::string with_lines_advanced(std::string_view content, Form form, const RestOfLine& rest_of) {
  std::string_view rest = without_byte_order_mark(content);
  std::string kept(content.substr(0, content.size() - rest.size()));
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    const std::optional<Assignment> work = work_if_sound(line, form);
    const std::optional<Assignment> left = work ? rest_of(*work) : std::nullopt;
    if (left == work) {
      kept += line;
    } else if (left) {
      kept += with_lower_level(line, left->bit_lo);
    }
  }
  return kept;
}

std::string with_lines_added(std::string_view content, std::string_view added) {
  std::string joined(content);
  if (!without_byte_order_mark(content).empty() && !content.ends_with('\n') &&
      !content.ends_with('\r')) {
    joined += content.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
  }
  return joined.append(without_byte_order_mark(added));
}

}  // namespace bydiv
