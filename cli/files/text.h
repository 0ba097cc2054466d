// Small operations on the ASCII parts of a line.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace bydiv {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

constexpr bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

constexpr bool starts_ignoring_case(std::string_view text, std::string_view start) {
  return equals_ignoring_case(text.substr(0, start.size()), start);
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

inline std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = is_letter(c) ? static_cast<char>(to_lower(c) - 32) : c;
  return upper;
}

// Orders decimal numbers that have no leading zeros.
constexpr bool decimal_less(std::string_view a, std::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// M66362159 names the same exponent as 66362159.
constexpr std::string_view without_m_prefix(std::string_view text) {
  return text.size() > 1 && to_lower(text[0]) == 'm' && is_digit(text[1]) ? text.substr(1) : text;
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The start of a user's line, short and free of control characters, for a message.
inline std::string excerpt(std::string_view text) {
  constexpr size_t kLength = 60;
  std::string shown(text.substr(0, kLength));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text.size() > kLength ? shown + "..." : shown;
}

}  // namespace bydiv
