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

std::string format_time(std::chrono::sys_seconds time) {
  return fmt::format("{:%F %T}", fmt::gmtime(time.time_since_epoch().count()));
}

}  // namespace bydiv
