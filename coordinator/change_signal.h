// Wakes calls that wait for work or for news of a job.
#pragma once

#include <condition_variable>
#include <mutex>

#include "common/base/time.h"
#include "common/math/integers.h"

namespace bydiv {

// Lets threads sleep until something has happened. Read count() before looking at the database, so
// that no change between the look and the wait is missed.
class ChangeSignal {
 public:
  [[nodiscard]] u64 count();
  void raise();
  // Returns after a raise() later than `count`, or after `timeout`. With many waiters it first lets
  // a millisecond pass for each, which bounds the looks at the database to about 1,000 a second.
  void wait(u64 count, Seconds timeout);
  // Ends every wait, now and later.
  void close();
  [[nodiscard]] bool closed();

 private:
  std::mutex mutex_;
  std::condition_variable raised_;
  std::condition_variable closing_;
  u64 count_ = 0;
  int waiters_ = 0;
  bool closed_ = false;
};

}  // namespace bydiv
