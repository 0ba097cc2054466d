#include "coordinator/leasing/devices.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <cmath>

#include "common/limits.h"
#include "coordinator/store/store.h"

namespace bydiv {
namespace {

// Far outside any real device. They keep every product of a speed and a time finite.
constexpr double kMinSpeed = 1;
constexpr double kMaxSpeed = 1e18;

constexpr i64 kMinute = 60;
constexpr i64 kHour = 3600;
constexpr i64 kDay = 86400;

void check_name(const std::string& name, const char* what, size_t min_size = 1) {
  if (name.size() < min_size || name.size() > kMaxNameBytes ||
      std::ranges::any_of(name, absl::ascii_iscntrl)) {
    throw InputError(
        fmt::format("the {} must have 1 to {} bytes, and no control codes", what, kMaxNameBytes));
  }
}

void check_registration(const Registration& registration) {
  check_name(registration.worker, "worker's name");
  check_name(registration.device_id, "device's id");
  check_name(registration.device_name, "device's name");
  check_name(registration.program_version, "program's version", 0);
  const auto plausible = [](double speed) { return speed >= kMinSpeed && speed <= kMaxSpeed; };
  const double other = registration.other_arithmetic_speed;
  if (!plausible(registration.speed) || (other != 0 && !plausible(other))) {
    throw InputError(fmt::format("a speed must be a number from {} to {}", kMinSpeed, kMaxSpeed));
  }
}

i64 period_start(Seconds time, i64 period) {
  return static_cast<i64>(time.count()) / period * period;
}

// Periods of `fine` seconds that are older than `age` join periods of `coarse` seconds.
void merge_periods(Transaction& tx, i64 fine, i64 coarse, i64 age) {
  const i64 before = period_start(tx.now, coarse) - age;
  tx.db.run(
      "INSERT INTO work_period SELECT ?2, start / ?2 * ?2, device_id, busy_seconds, k, ghz_days "
      "FROM work_period WHERE seconds = ?1 AND start < ?3 ON CONFLICT DO UPDATE SET "
      "busy_seconds = busy_seconds + excluded.busy_seconds, k = k + excluded.k, "
      "ghz_days = ghz_days + excluded.ghz_days",
      fine, coarse, before);
  tx.db.run("DELETE FROM work_period WHERE seconds = ? AND start < ?", fine, before);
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
  tx.db.run("INSERT INTO session VALUES (?, ?, ?, ?, ?)", id, device, registration.speed,
            registration.other_arithmetic_speed / registration.speed, tx.now + tx.settings.lease);
  if (const auto session = find_session(tx.db, id)) refuse_if_quarantined(*session);
  return id;
}

std::optional<Session> find_session(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT session.id, device_id, session.speed, other_speed_ratio, expires_at, worker, proven, "
      "quarantine_reason FROM session JOIN device ON device.id = device_id WHERE session.id = ?",
      id);
  if (!query.next()) return std::nullopt;
  Session session;
  query.read(session.id, session.device, session.speed, session.other_speed_ratio,
             session.expires_at, session.worker, session.proven, session.quarantine_reason);
  return session;
}

void refuse_if_quarantined(const Session& session) {
  if (!session.quarantine_reason) return;
  throw Refused(fmt::format("this device is quarantined: {}", *session.quarantine_reason));
}

void keep_online(Transaction& tx, const Session& session) {
  if (session.expires_at - tx.now > tx.settings.lease * 0.75) return;
  tx.db.run("UPDATE session SET expires_at = ? WHERE id = ?", tx.now + tx.settings.lease,
            session.id);
  tx.db.run("UPDATE device SET last_seen = ? WHERE id = ?", tx.now, session.device);
}

bool other_device_online(Transaction& tx, const std::vector<u64>& excluded, double min_speed) {
  Query query = tx.db.query(
      "SELECT device_id FROM session CROSS JOIN device ON device.id = device_id "
      "WHERE expires_at > ? AND session.speed >= ? AND quarantine_reason IS NULL",
      tx.now, min_speed);
  while (query.next()) {
    if (std::ranges::count(excluded, query.get<u64>()) == 0) return true;
  }
  return false;
}

void record_work(Transaction& tx, Session& session, const Amount& amount, Seconds busy) {
  tx.db.run(
      "INSERT INTO work_period VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET "
      "busy_seconds = busy_seconds + ?4, k = k + ?5, ghz_days = ghz_days + ?6",
      kMinute, period_start(tx.now, kMinute), session.device, busy, amount.k, amount.ghz_days);
  constexpr Seconds kShortestTiming{1e-6};
  if (busy < kShortestTiming || amount.cost <= 0) return;

  // A short timing is mostly overhead, and weighs little. The mean is geometric, so that a speed
  // that was registered a thousand times too high or too low is soon right.
  constexpr Seconds kHalfWeight{2};
  const double weight = busy / (busy + kHalfWeight);
  const double ratio = std::clamp(amount.cost / busy.count() / session.speed, 1e-3, 1e3);
  session.speed = std::clamp(session.speed * std::pow(ratio, weight), kMinSpeed, kMaxSpeed);
  tx.db.run("UPDATE session SET speed = ? WHERE id = ?", session.speed, session.id);
  // The other rates follow the kind of work that it does now.
  const double per_cost = session.speed / amount.cost;
  tx.db.run(
      "UPDATE device SET last_seen = ?, speed = ?, k_rate = ?, ghz_days_rate = ? WHERE id = ?",
      tx.now, session.speed, amount.k * per_cost, amount.ghz_days * per_cost, session.device);
}

void thin_history(Transaction& tx) {
  merge_periods(tx, kMinute, kHour, 6 * kHour);
  merge_periods(tx, kHour, kDay, 14 * kDay);
  tx.db.run("DELETE FROM work_period WHERE seconds = ? AND start < ?", kDay,
            period_start(tx.now, kDay) - 730 * kDay);
  tx.db.run("DELETE FROM session WHERE expires_at < ? AND id NOT IN (SELECT session_id FROM lease)",
            tx.now - Seconds(kDay));
}

std::string describe_device(Connection& db, i64 device) {
  return db
      .find<std::string>(
          "SELECT name || ' (' || uuid || ') of ' || worker FROM device WHERE id = ?", device)
      .value_or("an unknown device");
}

}  // namespace bydiv
