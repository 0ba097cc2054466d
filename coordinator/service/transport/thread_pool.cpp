#include "coordinator/service/transport/thread_pool.h"

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <algorithm>
#include <system_error>

namespace bydiv {
namespace {

// A pool takes only a small share of the limit, because gRPC starts threads of its own at any time,
// and does not cope with being refused one.
size_t share_of_thread_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_NPROC, &limit);
  return limit.rlim_cur / 16;
}

}  // namespace

ThreadPool::ThreadPool(size_t most_threads)
    : most_threads_(std::min(most_threads, share_of_thread_limit())) {
  threads_.emplace_back([this] { run_tasks(); });
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  posted_.notify_one();
  if (ending_ || busy_ + tasks_.size() <= threads_.size() || threads_.size() >= most_threads_) {
    return;
  }
  try {
    threads_.emplace_back([this] { run_tasks(); });
  } catch (const std::system_error& error) {
    spdlog::warn("cannot start another thread, so calls may queue: {}", error.what());
    most_threads_ = threads_.size();
  }
}

void ThreadPool::run_tasks() {
  std::unique_lock lock(mutex_);
  for (;;) {
    posted_.wait(lock, [this] { return ending_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    ++busy_;
    lock.unlock();
    task();
    task = nullptr;  // what it holds is freed outside the lock
    lock.lock();
    --busy_;
  }
}

}  // namespace bydiv
