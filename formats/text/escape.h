// Users' text, made to stay text wherever it is written.
#pragma once

#include <string>
#include <string_view>

namespace bydiv {

// Control characters become \xNN, so that the text can neither steer a terminal nor forge a line.
[[nodiscard]] std::string terminal_text(std::string_view text);

// A CSV field. A leading apostrophe keeps a spreadsheet from running it as a formula.
[[nodiscard]] std::string csv_text(std::string_view text);

// A JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string json_text(std::string_view text);

[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace bydiv
