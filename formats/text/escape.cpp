#include "formats/text/escape.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace bydiv {

std::string terminal_text(std::string_view text) {
  std::string safe;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // U+0080 to U+009F are controls too
      safe += fmt::format("\\x{:02x}", next);
      ++i;
    } else if (byte < 0x20 || byte == 0x7f) {
      safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += text[i];
    }
  }
  return safe;
}

std::string csv_text(std::string_view text) {
  std::string field = terminal_text(text);
  const size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && field.find_first_of("=+-@") == first) field.insert(0, "'");
  // Some spreadsheets split at semicolons.
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string json_text(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

bool is_utf8(std::string_view text) { return nlohmann::json::parse(json_text(text)) == text; }

}  // namespace bydiv
