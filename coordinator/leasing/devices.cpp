#include "coordinator/leasing/devices.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "common/limits.h"
#include "coordinator/leasing/activity.h"
#include "coordinator/store/history.h"
#include "coordinator/store/store.h"

namespace bydiv {
namespace {

// Far outside any real device. They keep every product of a speed and a time finite.
constexpr double kMinSpeed = 1;
constexpr double kMaxSpeed = 1e18;

void check_name(const std::string& name, const char* what, size_t min_size = 1) {
  if (name.size() < min_size || name.size() > kMaxNameBytes ||
      std::ranges::any_of(name, absl::ascii_iscntrl)) {
    throw InputError(
        fmt::format("the {} must have 1 to {} bytes, and no control codes", what, kMaxNameBytes));
  }
}

void check_registration(const Registration& registration) {
  check_name(registration.worker, "worker's name");
  if (absl::EqualsIgnoreCase(registration.worker, kImportWorker)) {
    throw InputError("a worker cannot be named 'imported': its factors would pass for imports");
  }
  check_name(registration.device_id, "device's id");
  check_name(registration.device_name, "device's name");
  check_name(registration.program_version, "program's version", 0);
  const auto plausible = [](double speed) { return speed >= kMinSpeed && speed <= kMaxSpeed; };
  const double other = registration.other_arithmetic_speed;
  if (!plausible(registration.speed) || (other != 0 && !plausible(other))) {
    throw InputError(fmt::format("a speed must be a number from {} to {}", kMinSpeed, kMaxSpeed));
  }
}

// Books the time since the session was last kept online, unless it has been offline meanwhile.
void record_time_online(Transaction& tx, const Session& session) {
  const Seconds online = tx.settings.lease - (session.expires_at - tx.now);
  if (online > Seconds::zero() && session.expires_at >= tx.now) {
    record_activity(tx, session.device, {.online = online});
  }
}

// The id and the speed of each session's device, if it can take work now and has the abilities.
Query able_devices(Transaction& tx, const Abilities& needed) {
  return tx.db.query(
      "SELECT device_id, session.speed FROM session CROSS JOIN device ON device.id = device_id "
      "WHERE expires_at > ? AND NOT draining AND quarantine_reason IS NULL "
      "AND ? & ~methods = 0 AND ? & ~forms = 0 AND divisor_bits >= ?",
      tx.now, needed);
}

}  // namespace

i64 open_session(Transaction& tx, const Registration& registration) {
  check_registration(registration);
  const auto device = tx.db.find<i64>(
      "INSERT INTO device (uuid, name, worker, program_version, first_seen, last_seen, speed) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6) ON CONFLICT DO UPDATE SET name = ?2, worker = ?3, "
      "program_version = ?4, last_seen = ?5, speed = ?6 RETURNING id",
      registration.device_id, registration.device_name, registration.worker,
      registration.program_version, tx.now, registration.speed);
  const i64 id = tx.random.token();
  tx.db.run(
      "INSERT INTO session (id, device_id, speed, other_speed_ratio, expires_at, can_drain, "
      "methods, forms, divisor_bits) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      id, device, registration.speed, registration.other_arithmetic_speed / registration.speed,
      tx.now + tx.settings.lease, registration.can_drain, registration.abilities);
  const Session session = find_session(tx.db, id).value();
  refuse_if_quarantined(session);
  record_routine(tx, describe_device(tx.db, session.device) + " has joined", {.device = device});
  return id;
}

void end_session(Transaction& tx, const Session& session) {
  record_time_online(tx, session);
  record_routine(tx, describe_device(tx.db, session.device) + " has left",
                 {.device = session.device});
  tx.db.run("DELETE FROM session WHERE id = ?", session.id);
}

std::optional<Session> find_session(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT session.id, device_id, session.speed, other_speed_ratio, expires_at, worker, proven, "
      "can_drain, draining, quarantine_reason, methods, forms, divisor_bits "
      "FROM session JOIN device ON device.id = device_id "
      "WHERE session.id = ?",
      id);
  if (!query.next()) return std::nullopt;
  Session session;
  query.read(session.id, session.device, session.speed, session.other_speed_ratio,
             session.expires_at, session.worker, session.proven, session.can_drain,
             session.draining, session.quarantine_reason, session.abilities);
  return session;
}

void refuse_if_quarantined(const Session& session) {
  if (!session.quarantine_reason) return;
  throw Refused(fmt::format("this device is quarantined: {}", *session.quarantine_reason));
}

void keep_online(Transaction& tx, const Session& session) {
  if (session.expires_at - tx.now > tx.settings.lease * 0.75) return;
  record_time_online(tx, session);
  tx.db.run("UPDATE session SET expires_at = ? WHERE id = ?", tx.now + tx.settings.lease,
            session.id);
  tx.db.run("UPDATE device SET last_seen = ? WHERE id = ?", tx.now, session.device);
}

bool other_device_online(Transaction& tx, const std::vector<u64>& excluded, double min_speed,
                         const Abilities& needed) {
  for (Query query = able_devices(tx, needed); query.next();) {
    const bool other = std::ranges::count(excluded, query.get<u64>()) == 0;
    if (other && query.get<double>() >= min_speed) return true;
  }
  return false;
}

double online_speed(Transaction& tx, const Abilities& needed) {
  std::map<i64, double> speeds;  // a worker that has restarted has two sessions for a while
  for (Query query = able_devices(tx, needed); query.next();) query.read(speeds[query.get<i64>()]);
  double total = 0;
  for (const auto& [device, speed] : speeds) total += speed;
  return total;
}

Abilities abilities_for(const Block& block, Method method) {
  return {Abilities::bit(method), Abilities::bit(block.form.kind()),
          bit_length(divisor_hull(block).last)};
}

bool can_work_on(const Abilities& abilities, const Job& job) {
  return abilities.can_search(job.spec.block, job.spec.method.value_or(job.usual_method));
}

void record_work(Transaction& tx, Session& session, const Amount& amount, Seconds busy) {
  record_throughput(tx, session.device, amount, busy);
  constexpr Seconds kShortestTiming{1e-6};
  if (busy < kShortestTiming || amount.cost <= 0) return;

  // A short timing is mostly overhead, and weighs little. The mean is geometric, so that a speed
  // that was registered a thousand times too high or too low is soon right.
  constexpr Seconds kHalfWeight{2};
  const double weight = busy / (busy + kHalfWeight);
  const double ratio = std::clamp(amount.cost / busy.count() / session.speed, 1e-3, 1e3);
  session.speed = std::clamp(session.speed * std::pow(ratio, weight), kMinSpeed, kMaxSpeed);
  tx.db.run("UPDATE session SET speed = ? WHERE id = ?", session.speed, session.id);
  // The rates in k and in GHz-days depend on the kind of work, so they come from this report.
  const double per_cost = session.speed / amount.cost;
  tx.db.run(
      "UPDATE device SET last_seen = ?, speed = ?, k_rate = ?, ghz_days_rate = ? WHERE id = ?",
      tx.now, session.speed, amount.k * per_cost, amount.ghz_days * per_cost, session.device);
}

void forget_old_sessions(Transaction& tx) {
  tx.db.run("DELETE FROM session WHERE expires_at < ? AND id NOT IN (SELECT session_id FROM lease)",
            tx.now - Seconds(kSecondsInDay));
}

std::vector<i64> devices_called(Connection& db, const std::string& name) {
  auto devices = db.column<i64>("SELECT id FROM device WHERE ?1 IN (uuid, worker)", name);
  if (devices.empty()) throw NotFound(fmt::format("no device or worker is called '{}'", name));
  return devices;
}

std::string describe_device(Connection& db, i64 device) {
  return db
      .find<std::string>(
          "SELECT name || ' (' || uuid || ') of ' || worker FROM device WHERE id = ?", device)
      .value_or("an unknown device");
}

}  // namespace bydiv
