#include "coordinator/change_signal.h"

namespace bydiv {

u64 ChangeSignal::count() {
  const std::lock_guard lock(mutex_);
  return count_;
}

void ChangeSignal::raise() {
  const std::lock_guard lock(mutex_);
  ++count_;
  raised_.notify_all();
}

void ChangeSignal::wait(u64 count, Seconds timeout) {
  constexpr int kFewWaiters = 16;
  std::unique_lock lock(mutex_);
  const Seconds pause = std::min(timeout, Seconds(1e-3) * std::max(0, ++waiters_ - kFewWaiters));
  if (pause.count() > 0) closing_.wait_for(lock, pause, [&] { return closed_; });
  raised_.wait_for(lock, timeout - pause, [&] { return closed_ || count_ != count; });
  --waiters_;
}

void ChangeSignal::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  raised_.notify_all();
  closing_.notify_all();
}

bool ChangeSignal::closed() {
  const std::lock_guard lock(mutex_);
  return closed_;
}

}  // namespace bydiv
