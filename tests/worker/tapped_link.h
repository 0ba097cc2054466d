// A worker's line to a real coordinator, on which a test listens in, and which it can cut.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "worker/link.h"

namespace bydiv::worker {

class TappedLink final : public Link {
 public:
  explicit TappedLink(const RpcConnection& connection) : real_(make_grpc_link(connection)) {}

  Session open_session(const Registration& identity, const std::stop_token& stop) override {
    fail_if_down();
    ++registrations;
    return real_->open_session(identity, stop);
  }

  Acquired acquire(i64 session, const std::vector<i64>& held, bool return_when_idle,
                   const std::stop_token& stop) override {
    fail_if_down();
    return real_->acquire(session, held, return_when_idle, stop);
  }

  Receipt report(const Report& report, const std::stop_token& stop) override {
    fail_if_down();
    Receipt receipt = real_->report(report, stop);
    const std::lock_guard lock(mutex_);
    reports_.push_back(report);
    return receipt;
  }

  void close_session(i64 session, Seconds timeout) override {
    fail_if_down();
    real_->close_session(session, timeout);
  }

  // Those that the coordinator has acknowledged.
  [[nodiscard]] std::vector<Report> reports() {
    const std::lock_guard lock(mutex_);
    return reports_;
  }

  std::atomic<bool> down = false;
  std::atomic<int> failed_calls = 0;
  std::atomic<int> registrations = 0;

 private:
  void fail_if_down() {
    if (!down) return;
    ++failed_calls;
    throw CallError(CallError::Kind::kOutage, "the coordinator is down");
  }

  std::shared_ptr<Link> real_;
  std::mutex mutex_;
  std::vector<Report> reports_;
};

}  // namespace bydiv::worker
