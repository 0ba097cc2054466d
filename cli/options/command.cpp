#include "cli/options/command.h"

#include <fmt/format.h>

#include <charconv>

#include "common/base/errors.h"
#include "common/math/numbers.h"

namespace bydiv {
namespace {

template <class T, class Bound>
T within_bounds(T value, Bound min, Bound max, std::string_view name, std::string_view text) {
  if (value >= min && value <= max) return value;
  throw InputError(
      fmt::format("{} '{}' is out of range: it goes from {} to {}", name, text, min, max));
}

}  // namespace

std::string Option::placeholder() const {
  return choices.empty() ? value : fmt::to_string(fmt::join(choices, "|"));
}

std::string Option::description() const {
  if (required && is_named()) return help + " (required)";
  return fallback.empty() ? help : fmt::format("{} (default: {})", help, fallback);
}

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

u64 Arguments::number(std::string_view name, u64 min, u64 max) const {
  return static_cast<u64>(
      within_bounds(parse_number(text(name), name), min, max, name, text(name)));
}

i64 Arguments::signed_number(std::string_view name, i64 min, i64 max) const {
  const std::string_view whole = text(name);
  const bool minus = whole.starts_with('-');
  const auto size = static_cast<i128>(parse_number(whole.substr(minus ? 1 : 0), name, kMaxU64));
  return static_cast<i64>(within_bounds(minus ? -size : size, min, max, name, whole));
}

double Arguments::real(std::string_view name, double min, double max) const {
  const std::string& whole = text(name);
  double value = 0;
  const auto [end, error] = std::from_chars(whole.data(), whole.data() + whole.size(), value);
  if (error != std::errc{} || end != whole.data() + whole.size()) {
    throw InputError(fmt::format("{} '{}' is not a number; write it like 2 or 0.05", name, whole));
  }
  return within_bounds(value, min, max, name, whole);
}

Arguments Arguments::with_fallback(std::string_view name, const std::string& text) const {
  Arguments changed = *this;
  if (!given(name)) changed.values_.find(name)->second.text = text;
  return changed;
}

void Arguments::at_most_one(std::initializer_list<std::string_view> names) const {
  std::vector<std::string_view> present;
  for (const std::string_view name : names) {
    if (given(name)) present.push_back(name);
  }
  if (present.size() > 1) {
    throw InputError(fmt::format("{} and {} cannot be used together", present[0], present[1]));
  }
}

std::string Arguments::with_origins(std::string_view message) const {
  std::string explained(message);
  for (const auto& [name, value] : values_) {
    if (!value.origin.empty() && message.find(name + " ") != std::string_view::npos) {
      explained += fmt::format(" ({} comes from {})", name, value.origin);
    }
  }
  return explained;
}

const Arguments::Value& Arguments::find(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error(fmt::format("undeclared option {}", name));
  return found->second;
}

}  // namespace bydiv
