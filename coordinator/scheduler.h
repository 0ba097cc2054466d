// Everything that changes the database, one transaction a call. Thread-safe. It has no thread of
// its own and reads only the clocks that it is given, so a simulation can drive it.
#pragma once

#include <atomic>

#include "coordinator/change_signal.h"
#include "coordinator/dispatch.h"
#include "coordinator/jobs/submission.h"
#include "coordinator/leasing/status.h"
#include "coordinator/report_entry.h"
#include "coordinator/steering.h"
#include "coordinator/store/store.h"

namespace bydiv {

// The answer to a submission.
struct Submitted {
  JobStatus status;
  bool already_known = false;
  i64 last_batch = 0;                       // factors in later batches are news to the submitter
  std::map<int, PlannedLevel> levels = {};  // in the dry run of a campaign
};

// What submitting would leave to do. Changes nothing.
[[nodiscard]] Submitted dry_run(Connection& db, const Submission& submission);

class Scheduler {
 public:
  // Open leases get a fresh term, or, if `embedded`, are taken back; only jobs submitted here are
  // then worked on. Throws InputError if a setting is out of range.
  Scheduler(Store& store, const Settings& settings, Clocks clocks, bool embedded = false);

  // The worker's calls. proto/bydiv/v1/worker.proto has their contracts.
  [[nodiscard]] i64 register_device(const Registration& registration);
  [[nodiscard]] Dispatch acquire(i64 session, const std::vector<i64>& held);
  Receipt report(const Report& report);
  void unregister(i64 session);

  // The operator's calls.
  Submitted submit(const Submission& submission);
  // Runs several steps, such as submissions, as one transaction.
  void change(const std::function<void(Transaction&)>& steps);
  std::vector<i64> steer(const Steering& steering);
  Drained drain(const std::string& worker);
  i64 retry(i64 job);
  i64 lift_quarantine(const std::string& device);

  // Takes back lapsed leases and thins the history. Call it every tick_period(), from one thread.
  // After a longer pause, or a failed write, workers could not have renewed: leases are extended.
  void tick();
  [[nodiscard]] Seconds tick_period() const;
  [[nodiscard]] Seconds report_period() const;

  [[nodiscard]] Store& store() { return store_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] Seconds now() const { return clocks_.wall(); }
  [[nodiscard]] ChangeSignal& work_changed() { return work_changed_; }
  [[nodiscard]] ChangeSignal& jobs_have_news() { return jobs_have_news_; }

 private:
  template <class Step>
  auto transact(const Step& step);

  Store& store_;
  Settings settings_;
  Clocks clocks_;
  bool embedded_;
  Random random_;  // used only inside a write
  ChangeSignal work_changed_;
  ChangeSignal jobs_have_news_;
  std::atomic<bool> write_failed_ = false;
  Seconds last_tick_;  // this and the next by clocks_.elapsed
  std::optional<Seconds> last_thinning_;
};

// Takes back every lease and forgets every session, so that no worker's token is good any more.
void close_all_sessions(Store& store, Seconds now);

}  // namespace bydiv
