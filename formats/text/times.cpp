#include "formats/text/times.h"

#include <absl/time/time.h>
#include <fmt/chrono.h>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "formats/text/text.h"

namespace bydiv {

std::chrono::sys_seconds parse_time(std::string_view text, std::string_view what,
                                    std::chrono::system_clock::time_point now) {
  using std::chrono::seconds;
  const std::string_view count = text.substr(0, text.size() - 1);
  for (const auto& [unit, length] : {std::pair{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86400}}) {
    if (!text.ends_with(unit) || !all_digits(count)) continue;
    return floor<seconds>(now) -
           seconds(static_cast<i64>(parse_number(count, what, ~u32{0})) * length);
  }
  for (const char* form : {"%E4Y-%m-%d", "%E4Y-%m-%d %H:%M", "%E4Y-%m-%d %H:%M:%S",
                           "%E4Y-%m-%dT%H:%M", "%E4Y-%m-%dT%H:%M:%S", "%E4Y-%m-%dT%H:%M:%S%Ez"}) {
    absl::Time time;
    if (absl::ParseTime(form, std::string(text), &time, nullptr)) {
      return std::chrono::sys_seconds(seconds(absl::ToUnixSeconds(time)));
    }
  }
  throw InputError(
      fmt::format("{} '{}' is not a time; write it in UTC like 2026-01-02 or "
                  "2026-01-02T03:04:05, or as an age like 30m, 12h or 7d",
                  what, excerpt(text)));
}

std::chrono::duration<double> parse_duration(std::string_view text, std::string_view what) {
  std::string rest = lower_case(text);
  std::erase(rest, ' ');
  // Abseil knows no days, so their count is read as hours.
  const size_t day_mark = rest.find('d');
  const std::string days = day_mark == std::string::npos ? "0" : rest.substr(0, day_mark) + 'h';
  if (day_mark != std::string::npos) rest.erase(0, day_mark + 1);
  absl::Duration days_as_hours;
  absl::Duration length;
  if (text.find('-') == std::string_view::npos && absl::ParseDuration(days, &days_as_hours) &&
      (rest.empty() || absl::ParseDuration(rest, &length))) {
    length += 24 * days_as_hours;
    if (length > absl::ZeroDuration() && length <= absl::Hours(24 * 3650)) {
      return std::chrono::duration<double>(absl::ToDoubleSeconds(length));
    }
  }
  throw InputError(
      fmt::format("{} '{}' is not a length of time from above 0 to 3650d; write it like 90s, 30m, "
                  "8h, 2d or 1h30m",
                  what, excerpt(text)));
}

std::string format_time(std::chrono::sys_seconds time) {
  return fmt::format("{:%F %T}", fmt::gmtime(time.time_since_epoch().count()));
}

}  // namespace bydiv
