// Results in words, for results.txt: those of numbers that GIMPS does not take.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/gimps/result_line.h"

namespace bydiv {

// "W29 from 2^1 to 2^20", "MM31 in k range: 1 to 70000" or "k*2^7+1 in k range: 1 to 9".
[[nodiscard]] std::string describe_assignment(const Assignment& work);

// A line for each factor, then a summary line for the range. None has a line end.
[[nodiscard]] std::vector<std::string> format_result_text(const ResultLine& result);

struct TextSummary {
  std::string assignment;  // as describe_assignment() gives it
  bool range_complete = false;
  bool has_factors = false;
};

// Nothing unless the line is a whole summary line of format_result_text().
[[nodiscard]] std::optional<TextSummary> read_own_summary(std::string_view line);

}  // namespace bydiv
