// Everything that changes the database, one transaction a call. Thread-safe. It has no thread of
// its own and reads only the clock that it is given, so a simulation can drive it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "coordinator/dispatch.h"
#include "coordinator/reports.h"
#include "coordinator/store/store.h"
#include "coordinator/submission.h"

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

class Scheduler {
 public:
  // Open leases get a fresh term, or, if `embedded`, are taken back; only jobs submitted here are
  // then worked on. Throws InputError if a setting is out of range.
  Scheduler(Store& store, const Settings& settings, Clock clock, bool embedded = false);

  // The worker's calls. proto/bydiv/v1/worker.proto has their contracts.
  [[nodiscard]] i64 register_device(const Registration& registration);
  [[nodiscard]] Dispatch acquire(i64 session, const std::vector<i64>& held);
  Receipt report(const Report& report);
  void unregister(i64 session);

  // The operator's.
  Submission::Result submit(const Submission& submission);
  // Runs several steps, such as submissions, as one transaction.
  void change(const std::function<void(Transaction&)>& steps);
  JobStatus cancel(i64 job);
  i64 retry(i64 job);
  i64 lift_quarantine(const std::string& device);

  // Takes back lapsed leases and thins the history. Call it every tick_period(), from one thread.
  // After a longer pause, or a failed write, workers could not have renewed: leases are extended.
  void tick();
  [[nodiscard]] Seconds tick_period() const;
  [[nodiscard]] Seconds report_period() const;

  [[nodiscard]] Store& store() { return store_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] Seconds now() const { return clock_(); }
  [[nodiscard]] ChangeSignal& work_changed() { return work_changed_; }
  [[nodiscard]] ChangeSignal& jobs_have_news() { return jobs_have_news_; }

 private:
  template <class Step>
  auto transact(const Step& step);

  Store& store_;
  Settings settings_;
  Clock clock_;
  bool embedded_;
  Random random_;  // used only inside a write
  ChangeSignal work_changed_;
  ChangeSignal jobs_have_news_;
  std::atomic<bool> write_failed_ = false;
  Seconds last_tick_;
  Seconds last_thinning_{0};
};

// Takes back every lease and forgets every session, so that no worker's token is good any more.
void close_all_sessions(Store& store, Seconds now);

}  // namespace bydiv
