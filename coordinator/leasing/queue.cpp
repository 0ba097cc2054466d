#include "coordinator/leasing/queue.h"

#include "coordinator/leasing/leases.h"

namespace bydiv {
namespace {

void count_queued_jobs(Connection& db, QueueStatus& queue) {
  for (Query counts = db.query("SELECT state, paused, count(*) FROM job GROUP BY 1, 2");
       counts.next();) {
    const auto state = counts.get<JobState>();
    i64& count = counts.get<bool>()            ? queue.paused
                 : state == JobState::kActive  ? queue.active
                 : state == JobState::kStalled ? queue.stalled
                                               : queue.finished;
    count += counts.get<i64>();
  }
}

Amount left_in_queue(Connection& db) {
  Amount left;
  Query pieces = db.query(
      "SELECT total(piece.cost), total(piece.k), total(piece.ghz_days) FROM job "
      "CROSS JOIN piece ON job_id = job.id WHERE job.state = ? AND paused = 0 AND piece.state <> ?",
      JobState::kActive, PieceState::kSetAside);
  pieces.next();
  pieces.read(left.cost, left.k, left.ghz_days);
  for (const Lease& lease :
       find_leases(db, "SELECT id FROM lease WHERE audit_id IS NULL AND pass_id IS NULL")) {
    if (const auto rest = lease.wanted_block()) left += amount_of(*rest, lease.task.method);
  }
  return left;
}

// A worker that has restarted has two sessions for a while, so each device counts once.
double speed_of_fleet(Connection& db, Seconds now) {
  return db
      .find<double>(
          "SELECT total(speed) FROM device WHERE quarantine_reason IS NULL AND id IN "
          "(SELECT device_id FROM session WHERE expires_at > ? AND NOT draining)",
          now)
      .value_or(0);
}

}  // namespace

QueueStatus queue_status(Connection& db, Seconds now) {
  QueueStatus queue{.left = left_in_queue(db), .speed = speed_of_fleet(db, now)};
  count_queued_jobs(db, queue);
  return queue;
}

std::vector<i64> queued_jobs(Connection& db, i64 limit) {
  std::vector<i64> jobs;
  const auto add = [&](JobState state, JobState other_state, bool paused) {
    for (const i64 id : db.column<i64>("SELECT id FROM job WHERE state IN (?, ?) AND paused = ? "
                                       "ORDER BY priority DESC, id LIMIT ?",
                                       state, other_state, paused, limit)) {
      jobs.push_back(id);
    }
  };
  add(JobState::kActive, JobState::kActive, false);
  add(JobState::kActive, JobState::kStalled, true);
  add(JobState::kStalled, JobState::kStalled, false);
  return jobs;
}

}  // namespace bydiv
