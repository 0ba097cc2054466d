#include "formats/text/row.h"

#include "formats/text/number_names.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// The index of the quote that closes the one at `open`. A doubled quote closes nothing.
size_t closing_quote(std::string_view text, size_t open) {
  size_t at = text.find('"', open + 1);
  while (at != std::string_view::npos && text.substr(at).starts_with("\"\"")) {
    at = text.find('"', at + 2);
  }
  return at;
}

}  // namespace

char choose_separator(std::string_view text) {
  char separator = ',';
  bool in_quotes = false;
  bool after_tab = false;
  char last = ',';
  for (const char c : text.substr(std::min(text.find_first_not_of(" \t"), text.size()))) {
    if (c == '"') in_quotes = !in_quotes;
    if (in_quotes || c == ' ') continue;
    if (is_line_end(c)) break;
    if (c == ';') return c;
    // A tab is a mere blank at the end of a line, or after a comma: "11,\t23".
    if (c == '\t' && last == ',') return ',';
    if (c != '\t' && after_tab) separator = '\t';
    after_tab = c == '\t';
    last = c;
  }
  return separator;
}

std::optional<size_t> split_row(std::string_view text, char separator,
                                std::vector<std::string_view>& fields) {
  fields.clear();
  size_t at = 0;
  for (;; ++at) {
    while (at < text.size() && text[at] == ' ') ++at;
    const size_t begin = at;
    const bool quoted = text.substr(begin).starts_with('"');
    const size_t close = quoted ? closing_quote(text, begin) : begin;
    if (close == std::string_view::npos) return std::nullopt;
    for (at = close; at < text.size() && text[at] != separator && !is_line_end(text[at]);) ++at;
    const std::string_view field = trim(text.substr(begin, at - begin));
    if (quoted && field.size() != close - begin + 1) return std::nullopt;
    fields.push_back(quoted ? trim(field.substr(1, field.size() - 2)) : field);
    if (at == text.size() || text[at] != separator) break;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return at;
}

bool looks_numeric(std::string_view field) {
  field = split_number_name(field).index;
  if (!starts_with_digit(field)) return false;
  const size_t other = field.find_first_not_of("0123456789_.eE^+-");
  return other == std::string_view::npos ||
         (other + 1 == field.size() && contains("kKmMgGtTpP", field.substr(other)));
}

bool is_heading_for(std::string_view field, std::string_view name) {
  std::string letters(field);
  std::erase_if(letters, [](char c) { return absl::ascii_isspace(c) || c == '_' || c == '-'; });
  return equals_ignoring_case(letters, name);
}

}  // namespace bydiv
