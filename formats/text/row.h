// The fields of one row of a table.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace bydiv {

// The separator of the row with which `text` starts: a comma, a semicolon or a tab.
[[nodiscard]] char choose_separator(std::string_view text);

// Splits the row with which `text` starts, and returns its length. The row ends at the first line
// end outside quotes. The fields lose their quotes and the blanks around them, and empty fields at
// the end are dropped. Nothing if a quote is left open, or is followed by more text in its field.
[[nodiscard]] std::optional<size_t> split_row(std::string_view text, char separator,
                                              std::vector<std::string_view>& fields);

// Whether the field is made of the characters of a number, such as M113, 1e6 or 332M.
[[nodiscard]] bool looks_numeric(std::string_view field);

// "Passed all tests" and "passed_all_tests" are both headings for passedAllTests.
[[nodiscard]] bool is_heading_for(std::string_view field, std::string_view name);

}  // namespace bydiv
