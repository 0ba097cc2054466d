#include "coordinator/store/history.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

namespace bydiv {
namespace {

void insert_event(Transaction& tx, const std::string& text, const Concern& concern, bool routine) {
  spdlog::log(routine ? spdlog::level::debug : spdlog::level::warn, "{}", text);
  tx.db.run(
      "INSERT INTO event (time, text, routine, worker, job_id) "
      "VALUES (?, ?, ?, (SELECT worker FROM device WHERE id = ?), ?)",
      tx.now, text, routine, concern.device, concern.job);
}

void keep_latest_events(Connection& db, bool routine, i64 count) {
  db.run(
      "DELETE FROM event WHERE routine = ?1 AND id <= "
      "(SELECT id FROM event WHERE routine = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
      routine, count);
}

}  // namespace

void record_warning(Transaction& tx, const std::string& text, const Concern& concern) {
  insert_event(tx, text, concern, false);
}

void record_routine(Transaction& tx, const std::string& text, const Concern& concern) {
  insert_event(tx, text, concern, true);
}

void thin_events(Transaction& tx) {
  keep_latest_events(tx.db, false, 10'000);
  keep_latest_events(tx.db, true, 100'000);
}

void raise_alarm(Transaction& tx, const Alarm& alarm, const Concern& concern) {
  if (tx.db.run("INSERT OR IGNORE INTO alarm (time, kind, subject, cause) VALUES (?, ?, ?, ?)",
                tx.now, alarm.kind, alarm.subject, alarm.cause) > 0) {
    record_warning(tx, fmt::format("{}: {}: {}", alarm.kind, alarm.subject, alarm.cause), concern);
  }
}

std::vector<Alarm> standing_alarms(Connection& db, i64 limit, i64 after) {
  std::vector<Alarm> alarms;
  for (Query query = db.query(
           "SELECT kind, subject, cause, time, id FROM alarm WHERE id > ? ORDER BY id LIMIT ?",
           after, limit);
       query.next();) {
    Alarm& alarm = alarms.emplace_back();
    query.read(alarm.kind, alarm.subject, alarm.cause, alarm.time, alarm.id);
  }
  return alarms;
}

i64 last_alarm_id(Connection& db) { return db.find<i64>("SELECT max(id) FROM alarm").value_or(0); }

i64 alarm_count(Connection& db) { return db.find<i64>("SELECT count(*) FROM alarm").value_or(0); }

i64 clear_alarms(Transaction& tx, i64 most) {
  const i64 cleared =
      tx.db.run("DELETE FROM alarm WHERE id IN (SELECT id FROM alarm ORDER BY id LIMIT ?)", most);
  if (cleared > 0) record_routine(tx, fmt::format("alarms cleared: {}", cleared));
  return cleared;
}

}  // namespace bydiv
