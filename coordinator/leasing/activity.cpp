#include "coordinator/leasing/activity.h"

namespace bydiv {
namespace {

constexpr i64 kSecondsInMinute = 60;

// Periods of `fine` seconds that start before `before` join periods of `coarse` seconds.
void merge_throughput(Connection& db, i64 fine, i64 coarse, i64 before) {
  db.run(
      "INSERT INTO work_period SELECT ?2, start / ?2 * ?2, device_id, busy_seconds, k, ghz_days "
      "FROM work_period WHERE seconds = ?1 AND start < ?3 ON CONFLICT DO UPDATE SET "
      "busy_seconds = busy_seconds + excluded.busy_seconds, k = k + excluded.k, "
      "ghz_days = ghz_days + excluded.ghz_days",
      fine, coarse, before);
  db.run("DELETE FROM work_period WHERE seconds = ? AND start < ?", fine, before);
}

constexpr char kAddToActivity[] =
    " ON CONFLICT DO UPDATE SET online_seconds = online_seconds + excluded.online_seconds, "
    "audit_seconds = audit_seconds + excluded.audit_seconds, "
    "failures = failures + excluded.failures";

void merge_activity_into_days(Connection& db, i64 before) {
  db.run(std::string("INSERT INTO activity SELECT ?2, start / ?2 * ?2, device_id, online_seconds, "
                     "audit_seconds, failures FROM activity WHERE seconds = ?1 AND start < ?3") +
             kAddToActivity,
         kSecondsInHour, kSecondsInDay, before);
  db.run("DELETE FROM activity WHERE seconds = ? AND start < ?", kSecondsInHour, before);
}

}  // namespace

void record_throughput(Transaction& tx, i64 device, const Amount& amount, Seconds busy) {
  tx.db.run(
      "INSERT INTO work_period VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET "
      "busy_seconds = busy_seconds + ?4, k = k + ?5, ghz_days = ghz_days + ?6",
      kSecondsInMinute, period_start(tx.now, kSecondsInMinute), device, busy, amount.k,
      amount.ghz_days);
}

void record_activity(Transaction& tx, i64 device, const Activity& activity) {
  tx.db.run(std::string("INSERT INTO activity VALUES (?, ?, ?, ?, ?, ?)") + kAddToActivity,
            kSecondsInHour, period_start(tx.now, kSecondsInHour), device, activity.online,
            activity.auditing, activity.failures);
}

void thin_activity(Transaction& tx) {
  const i64 today = period_start(tx.now, kSecondsInDay);
  merge_throughput(tx.db, kSecondsInMinute, kSecondsInHour,
                   period_start(tx.now, kSecondsInHour) - 6 * kSecondsInHour);
  merge_throughput(tx.db, kSecondsInHour, kSecondsInDay, today - kAgeOfDailyHistory);
  merge_activity_into_days(tx.db, today - kAgeOfDailyHistory);
  for (const std::string table : {"work_period", "activity"}) {
    tx.db.run("DELETE FROM " + table + " WHERE seconds = ? AND start < ?", kSecondsInDay,
              today - 730 * kSecondsInDay);
  }
}

}  // namespace bydiv
