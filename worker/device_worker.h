// One device's share of a worker. Three threads share a LeaseBook, so that the device never waits
// for the network: one searches, one fetches leases ahead, and one reports. The caller's thread
// watches over them.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "worker/lease_book.h"
#include "worker/step_search.h"
#include "worker/worker.h"

namespace bydiv::worker {

// Must be owned by a shared_ptr: a thread that is stuck in the engine keeps it alive.
class DeviceWorker : public std::enable_shared_from_this<DeviceWorker> {
 public:
  DeviceWorker(std::unique_ptr<SearchEngine> engine, std::shared_ptr<Link> link, Options options);

  // As worker::run(). Call it once.
  void run(const std::stop_token& stop);

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Steady = std::chrono::steady_clock;

  // The caller's thread.
  void watch(const std::stop_token& stop);
  void retire_searcher(std::thread& searcher);
  void sign_off(std::jthread& reporter);

  // The searcher's thread.
  void test_device();
  void search_leases();
  std::optional<SearchedSlice> search_slice(const Offer& offer, const Task& slice);

  // The fetcher's thread.
  void fetch_leases(const std::stop_token& stop);
  void open_session(const std::stop_token& stop);
  [[nodiscard]] bool wants_lease() const;

  // The reporter's thread.
  void send_reports(const std::stop_token& stop);
  std::optional<Report> await_report(Steady::time_point last_report, const std::stop_token& stop);
  Receipt deliver(Report& report, const std::stop_token& stop);

  // Runs a thread's body, keeps its error, and then sets `done`.
  void guard(bool& done, const std::function<void()>& body);
  // Runs `edit` under the lock and wakes the other threads.
  void update(const std::function<void()>& edit);
  // Ends run() as a stop would.
  void follow_drain();
  void forget_session(i64 id);

  const std::unique_ptr<SearchEngine> engine_;
  const std::shared_ptr<Link> link_;
  const Options options_;
  const std::string device_name_;
  const std::vector<Arithmetic> arithmetics_;  // the usual one first

  std::mutex mutex_;  // guards all below
  std::condition_variable_any changed_;
  LeaseBook book_;
  std::optional<Registration> identity_;  // set once the device has passed its self-test
  std::optional<Session> session_;
  double speed_ = 0;
  Seconds slice_;
  // How long the watcher has seen the engine busy with one call. It counts its own ticks, so that a
  // process that was paused does not look hung.
  std::optional<Seconds> call_age_ = Seconds::zero();
  i64 searched_lease_ = 0;
  bool drained_ = false;
  bool stopping_ = false;
  bool released_ = false;  // the searcher has stopped, and only reports are left to send
  bool searcher_done_ = false;
  bool fetcher_done_ = false;
  bool reporter_done_ = false;
  std::exception_ptr error_;  // the first
};

}  // namespace bydiv::worker
