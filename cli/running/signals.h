#pragma once

#include <stop_token>

namespace bydiv {

// From the first call on, SIGTERM, SIGINT, SIGHUP and SIGUSR1 request a stop on this token instead
// of ending the process. A second SIGINT ends it at once. Under nohup, SIGHUP stays ignored.
[[nodiscard]] std::stop_token stop_on_signals();

}  // namespace bydiv
