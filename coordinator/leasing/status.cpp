#include "coordinator/leasing/status.h"

#include "coordinator/leasing/leases.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {

JobStatus job_status(Connection& db, i64 id) {
  JobStatus status;
  status.job = load_job(db, id);
  if (status.job.state == JobState::kDone) return status;

  Query pieces = db.query(
      "SELECT total(cost), total(k), total(ghz_days), count(*) FILTER (WHERE state = ?) "
      "FROM piece WHERE job_id = ?",
      PieceState::kSetAside, id);
  pieces.next();
  pieces.read(status.left.cost, status.left.k, status.left.ghz_days, status.set_aside_units);
  for (const Lease& lease : find_leases(db, "SELECT id FROM lease WHERE job_id = ?", id)) {
    ++status.open_leases;
    // What is left of a pass is in the piece that has joined it.
    const auto rest = lease.audit || lease.pass ? std::nullopt : lease.wanted_block();
    if (rest) status.left += amount_of(*rest, lease.task.method);
  }
  // Each estimate is rough, and work taken back may be queued twice.
  const Amount& total = status.job.total;
  status.left = {std::min(status.left.cost, total.cost), std::min(status.left.k, total.k),
                 std::min(status.left.ghz_days, total.ghz_days)};

  // By device, since a worker that was killed and started again has two sessions for a while.
  Query rates = db.query(
      "SELECT total(speed), total(k_rate), total(ghz_days_rate) FROM device "
      "WHERE id IN (SELECT device_id FROM lease WHERE job_id = ?)",
      id);
  rates.next();
  rates.read(status.rate.cost, status.rate.k, status.rate.ghz_days);
  return status;
}

std::vector<JobStatus> job_statuses(Connection& db, i64 after, i64 limit) {
  std::vector<JobStatus> jobs;
  for (const i64 id :
       db.column<i64>("SELECT id FROM job WHERE id > ? ORDER BY id LIMIT ?", after, limit)) {
    jobs.push_back(job_status(db, id));
  }
  return jobs;
}

std::vector<DeviceStatus> device_statuses(Connection& db, Seconds now, i64 after, i64 limit) {
  using State = DeviceStatus::State;
  Query query = db.query(
      "SELECT id, uuid, name, worker, program_version, last_seen, speed, k_rate, ghz_days_rate, "
      "units, audits_passed, witnesses_seen, witnesses_expected, quarantine_reason, "
      "(SELECT min(draining) FROM session WHERE device_id = device.id AND expires_at > ?1), "
      "EXISTS (SELECT 1 FROM session JOIN lease ON session_id = session.id "
      "WHERE session.device_id = device.id AND lease.expires_at > ?1) "
      "FROM device WHERE id > ? ORDER BY id LIMIT ?",
      now, after, limit);
  std::vector<DeviceStatus> devices;
  while (query.next()) {
    DeviceStatus& device = devices.emplace_back();
    std::optional<bool> draining;  // nothing unless it is online
    bool working = false;
    query.read(device.id, device.device_id, device.device_name, device.worker,
               device.program_version, device.last_seen, device.rate.cost, device.rate.k,
               device.rate.ghz_days, device.units, device.audits_passed, device.witnesses_seen,
               device.witnesses_expected, device.quarantine_reason, draining, working);
    device.draining = draining.value_or(false);
    const bool online = draining.has_value();
    device.state = !device.quarantine_reason.empty() ? State::kQuarantined
                   : working                         ? State::kWorking
                   : online                          ? State::kIdle
                                                     : State::kOffline;
  }
  return devices;
}

std::vector<SetAsideUnit> set_aside_units(Connection& db, i64 limit) {
  Query query = db.query(
      "SELECT job_id, failures, last_error, {block} FROM piece WHERE state = ? "
      "AND (SELECT state FROM job WHERE job.id = job_id) <> ? ORDER BY id LIMIT ?",
      PieceState::kSetAside, JobState::kCancelled, limit);
  std::vector<SetAsideUnit> units;
  while (query.next()) {
    SetAsideUnit& unit = units.emplace_back();
    query.read(unit.job, unit.failures, unit.last_error);
    unit.description = describe(query.get<Block>());
  }
  return units;
}

std::vector<Event> latest_warnings(Connection& db, i64 limit) {
  std::vector<Event> events;
  for (Query query = db.query(
           "SELECT time, text FROM event WHERE routine = 0 ORDER BY id DESC LIMIT ?", limit);
       query.next();) {
    Event& event = events.emplace_back();
    query.read(event.time, event.text);
  }
  return events;
}

}  // namespace bydiv
