// Small operations on the ASCII parts of a line.
#pragma once

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace bydiv {

// Debian builds Abseil with a string_view of its own, which does not convert from the standard one.
inline absl::string_view to_absl(std::string_view text) { return {text.data(), text.size()}; }

inline bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

inline bool starts_with_digit(std::string_view text) {
  return !text.empty() && absl::ascii_isdigit(text.front());
}

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string_view trim(std::string_view text) {
  const absl::string_view inner = absl::StripAsciiWhitespace(to_absl(text));
  return {inner.data(), inner.size()};
}

inline bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase(to_absl(a), to_absl(b));
}

inline bool starts_ignoring_case(std::string_view text, std::string_view start) {
  return absl::StartsWithIgnoreCase(to_absl(text), to_absl(start));
}

inline std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower(to_absl(text));
}
inline std::string upper_case(std::string_view text) {
  return absl::AsciiStrToUpper(to_absl(text));
}

// The items of "a,b, c", without the spaces around them. Empty items are kept.
inline std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  for (const auto item : absl::StrSplit(to_absl(text), ',')) {
    items.push_back(trim({item.data(), item.size()}));
  }
  return items;
}

// Orders decimal numbers that have no leading zeros.
constexpr bool decimal_less(std::string_view a, std::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// M66362159 names the same exponent as 66362159.
inline std::string_view without_m_prefix(std::string_view text) {
  return text.size() > 1 && absl::ascii_tolower(text[0]) == 'm' && absl::ascii_isdigit(text[1])
             ? text.substr(1)
             : text;
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// `text` without the marks at its start. There are several after an empty file was joined to
// another.
inline std::string_view without_byte_order_mark(std::string_view text) {
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return text;
}

// The start of a user's line, short and free of control characters, for a message.
inline std::string excerpt(std::string_view text) {
  constexpr size_t kLength = 60;
  std::string shown(text.substr(0, kLength));
  std::ranges::replace_if(shown, absl::ascii_iscntrl, ' ');
  return text.size() > kLength ? shown + "..." : shown;
}

}  // namespace bydiv
