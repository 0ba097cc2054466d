#include "coordinator/change_signal.h"

namespace bydiv {

void ChangeSignal::raise() {
  ++count_;
  const std::lock_guard lock(mutex_);
  if (listener_) listener_();
}

void ChangeSignal::close() {
  closed_ = true;
  raise();
}

void ChangeSignal::set_listener(std::function<void()> listener) {
  const std::lock_guard lock(mutex_);
  listener_ = std::move(listener);
}

}  // namespace bydiv
