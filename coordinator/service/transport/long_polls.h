// The calls that wait until there is something to answer. One thread watches them all.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "common/base/time.h"
#include "coordinator/change_signal.h"

namespace bydiv {

// Thread-safe.
class LongPolls {
 public:
  using Steady = std::chrono::steady_clock;

  // Time alone can change an answer, so each call is woken at least every `period`.
  LongPolls(ChangeSignal& signal, Seconds period);
  ~LongPolls();

  // When a wait that starts now is over. Throws InputError if it is negative or not a number.
  [[nodiscard]] static Steady::time_point end_of_wait(double seconds);

  [[nodiscard]] const ChangeSignal& signal() const { return signal_; }

  // Calls `wake` once: when the signal's count is no longer `seen`, at `end`, or after the period,
  // whichever is first. It runs on the watching thread, so it must be quick.
  void park(u64 seen, Steady::time_point end, std::function<void()> wake);

 private:
  struct Parked {
    u64 seen;
    Steady::time_point due;
    std::function<void()> wake;
  };

  void watch(const std::stop_token& stop);
  void alert_watcher();

  ChangeSignal& signal_;
  const Steady::duration period_;
  std::mutex mutex_;          // guards the next two
  std::list<Parked> parked_;  // oldest first
  bool alerted_ = false;
  std::condition_variable_any alert_;
  std::jthread watcher_;
};

}  // namespace bydiv
