#include "coordinator/steering.h"

#include <fmt/format.h>

#include "coordinator/store/history.h"
#include "coordinator/store/store.h"
#include "coordinator/trust/review.h"

namespace bydiv {
namespace {

using Action = Steering::Action;

// A command that changes more jobs than this is one event for all of them.
constexpr size_t kMostEventsOfACommand = 100;

bool pause_job(Transaction& tx, i64 job) {
  if (tx.db.run("UPDATE job SET paused = 1 WHERE id = ? AND NOT paused AND state IN (?, ?)", job,
                JobState::kActive, JobState::kStalled) == 0) {
    return false;
  }
  close_leases(tx, "SELECT id FROM lease WHERE job_id = ?", job);
  return true;
}

// The audits of a cancelled job go on, because its finished units stay in the ledger.
bool cancel_job(Transaction& tx, i64 job) {
  if (tx.db.run(
          "UPDATE job SET state = ?, paused = 0, finished_at = ? WHERE id = ? AND state IN (?, ?)",
          JobState::kCancelled, tx.now, job, JobState::kActive, JobState::kStalled) == 0) {
    return false;
  }
  close_leases(tx, "SELECT id FROM lease WHERE job_id = ? AND audit_id IS NULL", job);
  return true;
}

// Returns whether the job has changed.
bool steer_job(Transaction& tx, const Steering& steering, i64 job) {
  switch (steering.action) {
    case Action::kPause:
      return pause_job(tx, job);
    case Action::kResume:
      return resume_job(tx, job);
    case Action::kCancel:
      return cancel_job(tx, job);
    case Action::kSetPriority:
      break;
  }
  return tx.db.run("UPDATE job SET priority = ?1 WHERE id = ?2 AND priority <> ?1",
                   steering.priority, job) > 0;
}

void record_steering(Transaction& tx, const Steering& steering, const std::vector<i64>& changed) {
  const std::string outcome = steering.action == Action::kPause    ? "paused"
                              : steering.action == Action::kResume ? "resumed"
                              : steering.action == Action::kCancel
                                  ? "cancelled"
                                  : fmt::format("given priority {}", steering.priority);
  if (changed.size() > kMostEventsOfACommand) {
    return record_routine(tx, fmt::format("{} jobs are {}", changed.size(), outcome));
  }
  for (const i64 job : changed) {
    record_routine(tx, fmt::format("job {} is {}", job, outcome), {.job = job});
  }
}

// Without this, a new order would take effect only as each device finished its units.
void take_back_leases_out_of_turn(Transaction& tx) {
  close_leases(tx,
               "SELECT lease.id FROM (SELECT id, priority FROM job WHERE state = ? AND paused = 0 "
               "AND EXISTS (SELECT 1 FROM piece WHERE job_id = job.id AND state = ?) "
               "ORDER BY priority DESC, id LIMIT 1) AS next "
               "CROSS JOIN lease CROSS JOIN job ON job.id = lease.job_id "
               "WHERE audit_id IS NULL AND (-job.priority, job.id) > (-next.priority, next.id)",
               JobState::kActive, PieceState::kReady);
}

}  // namespace

std::vector<i64> steer_jobs(Transaction& tx, const Steering& steering) {
  const std::vector<i64> jobs =
      steering.jobs ? *steering.jobs
                    : tx.db.column<i64>("SELECT id FROM job WHERE state IN (?, ?) ORDER BY id",
                                        JobState::kActive, JobState::kStalled);
  std::vector<i64> changed;
  for (const i64 job : jobs) {
    if (!tx.db.exists("SELECT 1 FROM job WHERE id = ?", job)) {
      throw NotFound(fmt::format("there is no job {}", job));
    }
    if (steer_job(tx, steering, job)) changed.push_back(job);
  }
  if (changed.empty()) return changed;
  record_steering(tx, steering, changed);
  if (steering.action == Action::kResume || steering.action == Action::kSetPriority) {
    take_back_leases_out_of_turn(tx);
  }
  tx.work_changed = tx.jobs_have_news = true;
  return changed;
}

Drained drain_worker(Transaction& tx, const std::string& name) {
  Drained drained;
  for (const i64 device : devices_called(tx.db, name)) {
    // A session that is offline may only be cut off, so it is marked too.
    if (tx.db.run("UPDATE session SET draining = 1 WHERE device_id = ? AND NOT draining", device) >
        0) {
      record_routine(tx, describe_device(tx.db, device) + " is drained", {.device = device});
    }
    close_leases(tx,
                 "SELECT lease.id FROM session JOIN lease ON session_id = session.id "
                 "WHERE session.device_id = ? AND NOT can_drain",
                 device);
    const auto can_exit = tx.db.find<bool>(
        "SELECT min(can_drain) FROM session WHERE device_id = ? AND expires_at > ?", device,
        tx.now);
    if (can_exit) ++(*can_exit ? drained.leaving : drained.staying);
  }
  tx.work_changed = true;
  return drained;
}

}  // namespace bydiv
