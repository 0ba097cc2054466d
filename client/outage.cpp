#include "client/outage.h"

#include <spdlog/spdlog.h>

#include <random>

#include "client/connection.h"

namespace bydiv {

void retry_through_outage(const std::function<void()>& call, const std::stop_token& stop,
                          std::optional<Seconds> give_up) {
  using namespace std::chrono_literals;
  using Steady = std::chrono::steady_clock;
  // A call that ends in a fault of the coordinator is tried this often. A proxy that resets a
  // stream gives the same status as a fault, but not several times in a row.
  constexpr int kMaxFaultsInARow = 5;
  std::optional<Steady::time_point> began;
  Steady::time_point next_warning;
  int faults = 0;
  for (Seconds pause = 50ms;; pause = std::min(2 * pause, 5.0 * 1s)) {
    try {
      call();
      if (began) spdlog::info("the coordinator answers again");
      return;
    } catch (const CallError& error) {
      const Steady::time_point now = Steady::now();
      began = began.value_or(now);
      faults = error.kind() == CallError::Kind::kFault ? faults + 1 : 0;
      const bool may_pass =
          error.kind() == CallError::Kind::kOutage || (faults > 0 && faults < kMaxFaultsInARow);
      if (!may_pass || (give_up && now - *began >= *give_up)) throw;
      if (now >= next_warning) {
        spdlog::warn("{}; trying again", error.what());
        next_warning = now + 1min;
      }
    }
    std::random_device random;
    if (!sleep_unless_stopped(pause * std::uniform_real_distribution(0.5, 1.5)(random), stop)) {
      throw CallError(CallError::Kind::kStopped, "interrupted");
    }
  }
}

}  // namespace bydiv
