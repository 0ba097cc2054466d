#include "coordinator/leasing/queue.h"

#include <algorithm>
#include <map>

#include "coordinator/leasing/devices.h"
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

// The work that is left of each active job, by the job's id.
std::map<i64, Amount> left_by_job(Connection& db) {
  std::map<i64, Amount> left;
  for (Query pieces = db.query(
           "SELECT job.id, total(piece.cost), total(piece.k), total(piece.ghz_days) FROM job "
           "LEFT JOIN piece ON job_id = job.id AND piece.state <> ? "
           "WHERE job.state = ? AND paused = 0 GROUP BY job.id",
           PieceState::kSetAside, JobState::kActive);
       pieces.next();) {
    Amount& of_job = left[pieces.get<i64>()];
    pieces.read(of_job.cost, of_job.k, of_job.ghz_days);
  }
  for (const Lease& lease :
       find_leases(db, "SELECT id FROM lease WHERE audit_id IS NULL AND pass_id IS NULL")) {
    const auto rest = lease.wanted_block();
    if (rest && left.contains(lease.job)) left[lease.job] += amount_of(*rest, lease.task.method);
  }
  return left;
}

// The devices that can take work now and have the same abilities.
struct DeviceGroup {
  Abilities abilities;
  double speed = 0;
};

// A worker that has restarted has two sessions for a while, so each device counts once, with the
// abilities of the session that expires last.
std::vector<DeviceGroup> online_groups(Connection& db, Seconds now) {
  std::vector<DeviceGroup> groups;
  for (Query query = db.query(
           "SELECT methods, forms, divisor_bits, total(speed) FROM device JOIN "
           "(SELECT device_id, methods, forms, divisor_bits, max(expires_at) FROM session "
           "WHERE expires_at > ? AND NOT draining GROUP BY device_id) ON device_id = device.id "
           "WHERE quarantine_reason IS NULL GROUP BY 1, 2, 3",
           now);
       query.next();) {
    DeviceGroup& group = groups.emplace_back();
    query.read(group.abilities, group.speed);
  }
  return groups;
}

// The speed of the devices that may be given units of the job.
double speed_for_job(Connection& db, const std::vector<DeviceGroup>& groups, i64 job) {
  double speed = 0;
  for (const auto& [abilities, group_speed] : groups) {
    // The first test saves loading every job in a fleet that is up to date.
    if (abilities == Abilities::all() || can_work_on(abilities, load_job(db, job))) {
      speed += group_speed;
    }
  }
  return speed;
}

// The time that the jobs need, given their cost by the speed of the devices that can take them.
// Nothing if some job has no such device. A worker can do all that an older one can, so the devices
// for one job are also the only ones for every job that fewer can take.
std::optional<Seconds> time_to_finish(const std::map<double, double>& cost_by_speed) {
  Seconds longest{};
  double cost_so_far = 0;
  for (const auto& [speed, cost] : cost_by_speed) {
    if (speed <= 0) return std::nullopt;
    cost_so_far += cost;
    longest = std::max(longest, Seconds(cost_so_far / speed));
  }
  return longest;
}

}  // namespace

QueueStatus queue_status(Connection& db, Seconds now) {
  QueueStatus queue;
  count_queued_jobs(db, queue);
  const std::vector<DeviceGroup> groups = online_groups(db, now);
  for (const DeviceGroup& group : groups) queue.speed += group.speed;
  std::map<double, double> cost_by_speed;
  for (const auto& [job, left] : left_by_job(db)) {
    queue.left += left;
    cost_by_speed[speed_for_job(db, groups, job)] += left.cost;
  }
  queue.time_left = time_to_finish(cost_by_speed);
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
