// Times as users write and read them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace bydiv {

// Parses a time in UTC, such as 2026-01-02, "2026-01-02 03:04" or 2026-01-02T03:04:05Z, or an age
// before `now`: 90s, 30m, 12h or 7d. Throws InputError, naming the value as `what`.
[[nodiscard]] std::chrono::sys_seconds parse_time(
    std::string_view text, std::string_view what,
    std::chrono::system_clock::time_point now = std::chrono::system_clock::now());

// Parses a length of time above zero, such as 90s, 30m, 1.5h, 2d or 1h30m. Throws InputError,
// naming the value as `what`.
[[nodiscard]] std::chrono::duration<double> parse_duration(std::string_view text,
                                                           std::string_view what);

// "2026-01-02 03:04:05", in UTC.
[[nodiscard]] std::string format_time(std::chrono::sys_seconds time);

[[nodiscard]] inline std::chrono::sys_seconds from_unix_time(double seconds) {
  return std::chrono::sys_seconds(std::chrono::seconds(static_cast<long>(seconds)));
}

[[nodiscard]] inline double to_unix_time(std::chrono::sys_seconds time) {
  return static_cast<double>(time.time_since_epoch().count());
}

}  // namespace bydiv
