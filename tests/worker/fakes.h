// An engine that a test can tamper with, and a coordinator that follows a script.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "kernels/engine.h"
#include "worker/link.h"

namespace bydiv::worker {

// The real CPU engine, whose every answer passes through a hook.
class HookedEngine final : public SearchEngine {
 public:
  using Hook = std::function<void(const Task&, Arithmetic, Findings&)>;

  explicit HookedEngine(Hook hook) : hook_(std::move(hook)) {}

  [[nodiscard]] const Device& device() const override { return inner_->device(); }
  [[nodiscard]] Arithmetic arithmetic() const override { return Arithmetic::kFp64; }
  // Far too low, so that a small unit starts with several slices.
  double speed(Arithmetic /*arithmetic*/) override { return 1e6; }

  Findings search(const Task& task, Arithmetic arithmetic) override {
    Findings findings = inner_->search(task, arithmetic);
    hook_(task, arithmetic, findings);
    return findings;
  }

 private:
  Hook hook_;
  std::unique_ptr<SearchEngine> inner_ = make_cpu_engine({.threads = 1});
};

// Hands out its leases in order, and keeps every report that it acknowledges.
class ScriptedLink final : public Link {
 public:
  struct State {
    std::deque<Offer> queue;
    std::map<i64, Interval<u256>> wanted = {};  // of the open leases
    std::vector<Report> reports = {};
    i64 session = 0;
    int registrations = 0;
    int failed_calls = 0;
    bool down = false;
    bool signed_off = false;
  };

  explicit ScriptedLink(std::deque<Offer> leases) : state_{std::move(leases)} {}

  void edit(const std::function<void(State&)>& change) {
    const std::lock_guard lock(mutex_);
    change(state_);
    changed_.notify_all();
  }

  [[nodiscard]] State state() {
    const std::lock_guard lock(mutex_);
    return state_;
  }

  [[nodiscard]] bool await(const std::function<bool(const State&)>& condition) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::seconds(60), [&] { return condition(state_); });
  }

  Session open_session(const Registration& /*identity*/, const std::stop_token& /*stop*/) override {
    const std::lock_guard lock(mutex_);
    admit(state_.session);
    state_.session = ++state_.registrations;
    return {state_.session, Seconds(0.2)};
  }

  Acquired acquire(i64 session, const std::vector<i64>& /*held*/, bool return_when_idle,
                   const std::stop_token& stop) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] {
      return !state_.queue.empty() || session != state_.session ||
             (return_when_idle && state_.wanted.empty());
    });
    if (stop.stop_requested()) throw CallError(CallError::Kind::kStopped, "interrupted");
    admit(session);
    if (state_.queue.empty()) return {std::nullopt, true};
    const Offer lease = state_.queue.front();
    state_.queue.pop_front();
    state_.wanted[lease.lease] = extent(lease.task.block, lease.cut);
    return {lease};
  }

  Receipt report(const Report& report, const std::stop_token& /*stop*/) override {
    const std::lock_guard lock(mutex_);
    admit(report.session);
    state_.reports.push_back(report);
    const auto open = state_.wanted.find(report.lease);
    if (open == state_.wanted.end()) return {};
    Interval<u256>& wanted = open->second;
    if (report.searched && report.searched->first > wanted.first) {
      throw CallError(CallError::Kind::kInvalid, "the report leaves a gap");
    }
    if (report.searched) wanted.first = report.searched->last + 1;
    if (wanted.first <= wanted.last && report.ending == Report::Ending::kNone) return {wanted, {}};
    state_.wanted.erase(open);
    return {};
  }

  void close_session(i64 /*session*/, Seconds /*timeout*/) override {
    edit([](State& state) { state.signed_off = true; });
  }

 private:
  void admit(i64 session) {
    changed_.notify_all();  // waiters run once the call has released the lock
    state_.failed_calls += state_.down ? 1 : 0;
    if (state_.down) throw CallError(CallError::Kind::kOutage, "the coordinator is down");
    if (session != state_.session) throw CallError(CallError::Kind::kNotFound, "unknown session");
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  State state_;
};

}  // namespace bydiv::worker
