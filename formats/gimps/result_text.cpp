#include "formats/gimps/result_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/math/numbers.h"
#include "formats/text/escape.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

constexpr std::string_view kPartialMark = " (partially tested)";

// "[2026-01-02 03:04:05] UID: user/computer, ". A reader takes the first separator for the end of
// the names, so they must hold none.
std::string date_and_user(const ResultLine& result) {
  std::string date = fmt::format("[{}] ", result.timestamp);
  if (result.user.empty() && result.computer.empty()) return date;
  std::string names = terminal_text(result.user + '/' + result.computer);
  std::ranges::replace_if(
      names, [](char c) { return c == ',' || c == ';' || c == '"'; }, '_');
  return fmt::format("{}UID: {}, ", date, names);
}

}  // namespace

std::string describe_assignment(const Assignment& work) {
  const std::string number = work.form.name(work.exponent);
  return work.k ? fmt::format("{} in k range: {} to {}", number, work.k->first, work.k->last)
                : fmt::format("{} from 2^{} to 2^{}", number, work.bit_lo, work.bit_hi);
}

std::vector<std::string> format_result_text(const ResultLine& result) {
  const Assignment& work = result.assignment;
  const std::string start = date_and_user(result);
  const std::string program = result.program + ' ' + result.version;
  const std::string range = work.k ? fmt::format("k={}:{}", work.k->first, work.k->last)
                                   : fmt::format("{}:{}", work.bit_lo, work.bit_hi);
  std::vector<std::string> lines;
  for (const std::string& factor : result.factors) {
    lines.push_back(fmt::format("{}{} has a factor: {} [TF:{}{}:{}]", start,
                                work.form.number_of(parse_number(factor, "factor"), work.exponent),
                                factor, range, result.range_complete ? "" : "*", program));
  }
  const size_t count = result.factors.size();
  lines.push_back(fmt::format(
      "{}{} for {}{} [{}]", start,
      count == 0 ? "no factor" : fmt::format("found {} factor{}", count, count == 1 ? "" : "s"),
      describe_assignment(work), result.range_complete ? "" : kPartialMark, program));
  return lines;
}

std::optional<TextSummary> read_own_summary(std::string_view line) {
  constexpr std::string_view kFor = " for ";
  const size_t end = line.rfind(fmt::format(" [{} ", kProgramName));
  const size_t start = line.substr(0, end).rfind(kFor);
  if (end == std::string_view::npos || start == std::string_view::npos ||
      !trim(line).ends_with(']')) {
    return std::nullopt;
  }
  std::string_view words = line.substr(0, end).substr(start + kFor.size());
  const bool partial = words.ends_with(kPartialMark);
  if (partial) words.remove_suffix(kPartialMark.size());
  return TextSummary{std::string(words), !partial, !line.substr(0, start).ends_with("no factor")};
}

}  // namespace bydiv
