// A bounded number of threads, and a queue for the tasks that find them all busy.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace bydiv {

// Thread-safe. It starts with one thread, and adds more while tasks are waiting.
class ThreadPool {
 public:
  // Stays well below the limit of `ulimit -u`, even if `most_threads` does not.
  explicit ThreadPool(size_t most_threads);
  // Finishes the queued tasks first.
  ~ThreadPool();

  // The task must not throw.
  void post(std::function<void()> task);

 private:
  void run_tasks();

  size_t most_threads_;
  std::mutex mutex_;  // guards the rest
  std::condition_variable posted_;
  std::deque<std::function<void()>> tasks_;
  size_t busy_ = 0;
  bool ending_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace bydiv
