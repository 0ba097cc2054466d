// Times and durations, which are both counted in seconds.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <stop_token>

namespace bydiv {

using Seconds = std::chrono::duration<double>;

// The time since the Unix epoch. Called from many threads.
using Clock = std::function<Seconds()>;

inline Seconds unix_time() { return std::chrono::system_clock::now().time_since_epoch(); }

// Returns false if a stop came first.
inline bool sleep_unless_stopped(Seconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace bydiv
