// Tells the calls that wait for work, or for news of a job, that the database has changed.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "common/math/integers.h"

namespace bydiv {

// Thread-safe. Read count() before looking at the database: if it differs later, a change may have
// come after the look.
class ChangeSignal {
 public:
  [[nodiscard]] u64 count() const { return count_; }
  void raise();

  // Says that the coordinator is stopping, so that nobody should go on waiting.
  void close();
  [[nodiscard]] bool closed() const { return closed_; }

  // Sets the one function that is called after each raise() and close(). It must be quick.
  void set_listener(std::function<void()> listener);

 private:
  std::atomic<u64> count_ = 0;
  std::atomic<bool> closed_ = false;
  std::mutex mutex_;
  std::function<void()> listener_;
};

}  // namespace bydiv
