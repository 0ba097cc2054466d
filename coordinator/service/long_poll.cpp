#include "coordinator/service/long_poll.h"

#include <grpcpp/server_context.h>

#include "common/limits.h"

namespace bydiv {

void long_poll(const grpc::ServerContext& call, double wait_seconds, ChangeSignal& signal,
               Seconds period, const std::function<bool()>& look) {
  if (!(wait_seconds >= 0)) throw InputError("the wait must be a number of seconds, not negative");
  const auto now = [] { return Seconds(std::chrono::steady_clock::now().time_since_epoch()); };
  const Seconds end = now() + Seconds(std::min(wait_seconds, kMaxWaitSeconds));
  for (;;) {
    const u64 seen = signal.count();
    if (look() || now() >= end) return;
    signal.wait(seen, std::clamp(end - now(), Seconds(0), period));
    if (signal.closed() || call.IsCancelled()) return;
  }
}

}  // namespace bydiv
