#include "coordinator/service/transport/long_polls.h"

#include <algorithm>

#include "common/base/errors.h"
#include "common/limits.h"

namespace bydiv {
namespace {

// Each woken call looks at the database. So a change wakes this many at once, and the others in
// such groups after a pause each, which comes to 1,000 looks a second.
constexpr int kWokenAtOnce = 16;
constexpr std::chrono::milliseconds kPauseAfterGroup{16};

}  // namespace

LongPolls::LongPolls(ChangeSignal& signal, Seconds period)
    : signal_(signal),
      period_(std::chrono::duration_cast<Steady::duration>(period)),
      watcher_([this](const std::stop_token& stop) { watch(stop); }) {
  signal_.set_listener([this] { alert_watcher(); });
}

LongPolls::~LongPolls() { signal_.set_listener(nullptr); }

LongPolls::Steady::time_point LongPolls::end_of_wait(double seconds) {
  if (!(seconds >= 0)) throw InputError("the wait must be a number of seconds, not negative");
  const Seconds wait(std::min(seconds, kMaxWaitSeconds));
  return Steady::now() + std::chrono::duration_cast<Steady::duration>(wait);
}

void LongPolls::park(u64 seen, Steady::time_point end, std::function<void()> wake) {
  {
    const std::lock_guard lock(mutex_);
    parked_.push_back({seen, std::min(end, Steady::now() + period_), std::move(wake)});
  }
  alert_watcher();
}

void LongPolls::alert_watcher() {
  const std::lock_guard lock(mutex_);
  alerted_ = true;
  alert_.notify_one();
}

void LongPolls::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const Steady::time_point now = Steady::now();
    Steady::time_point next = now + period_;
    int woken_by_change = 0;
    alerted_ = false;
    parked_.remove_if([&](const Parked& call) {
      const bool wakes = call.due <= now || signal_.closed() ||
                         (call.seen != signal_.count() && ++woken_by_change <= kWokenAtOnce);
      if (wakes) {
        call.wake();
      } else {
        next = std::min(next, call.due);
      }
      return wakes;
    });
    if (woken_by_change > kWokenAtOnce) {
      alert_.wait_for(lock, stop, kPauseAfterGroup, [] { return false; });
    } else {
      alert_.wait_until(lock, stop, next, [this] { return alerted_; });
    }
  }
}

}  // namespace bydiv
