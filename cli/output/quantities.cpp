#include "cli/output/quantities.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cmath>

namespace bydiv {
namespace {

constexpr double kSecondsInADay = 86'400;

// At least three significant digits, and no exponent while that is practical.
std::string three_digits(double value) {
  return value >= 100 && value < 1e9 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

std::string duration_words(double seconds) {
  constexpr double kSecondsInAYear = 365.25 * kSecondsInADay;
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 59.5) return three_digits(seconds) + " s";
  if (seconds >= 2 * kSecondsInAYear) return three_digits(seconds / kSecondsInAYear) + " years";
  if (seconds >= 2 * kSecondsInADay) return three_digits(seconds / kSecondsInADay) + " days";
  const long whole = std::lround(seconds);
  return whole < 3600 ? fmt::format("{} min {:02} s", whole / 60, whole % 60)
                      : fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string quantity_words(double value) {
  double scaled = value;
  for (const char* prefix : {"", " k", " M", " G", " T", " P", " E"}) {
    if (scaled < 999.5) return three_digits(scaled) + prefix;
    scaled /= 1000;
  }
  return three_digits(value);
}

std::string count_words(double value) {
  return value < 1e6 ? three_digits(value) : quantity_words(value);
}

std::string size_words(double k, bool pairs) {
  const std::string count = count_words(std::round(k));
  return fmt::format("{} {}{}{}", count, pairs ? "pair" : "value", count == "1" ? "" : "s",
                     pairs ? "" : " of k");
}

std::string rate_words(double k_per_second, double ghz_days_per_second, bool pairs) {
  if (pairs) return quantity_words(k_per_second) + " pairs/s";
  return fmt::format("{} k/s, {} GHz-days/day", count_words(k_per_second),
                     three_digits(ghz_days_per_second * kSecondsInADay));
}

std::string utc_words(double unix_seconds) {
  return fmt::format("{:%FT%T}Z", fmt::gmtime(static_cast<std::time_t>(unix_seconds)));
}

}  // namespace bydiv
