#include "coordinator/trust/quarantine.h"

#include <fmt/format.h>

#include "common/witness_counts.h"
#include "coordinator/leasing/activity.h"
#include "coordinator/store/history.h"
#include "coordinator/trust/review.h"
#include "coordinator/trust/withdrawal.h"

namespace bydiv {
namespace {

// Credit is the log of how much likelier a device's record is if it is honest than if it loses
// kWatchedLoss of its witnesses. A device that does so gathers this much with a chance of e^-20.
constexpr double kCreditForCheckpoint = 20;

// Adds to the device's credit. With enough, it passes a checkpoint, which puts its earlier units
// beyond a quarantine's reach. A fault may have begun just before a checkpoint, so each one clears
// only the units up to the checkpoint before it.
void add_credit(Transaction& tx, i64 device, double credit) {
  tx.db.run("UPDATE device SET credit = credit + ? WHERE id = ?", credit, device);
  tx.db.run(
      "UPDATE device SET credit = 0, proven = 1, good_unit = checkpoint_unit, "
      "checkpoint_unit = (SELECT coalesce(max(id), 0) FROM unit WHERE device_id = ?1) "
      "WHERE id = ?1 AND credit >= ?2 AND quarantine_reason IS NULL",
      device, kCreditForCheckpoint);
}

// Withdraws the device's units with ids above `after`, and returns how many there were.
size_t take_back_units(Transaction& tx, i64 device, i64 after) {
  const auto ids =
      tx.db.column<i64>("SELECT id FROM unit WHERE device_id = ? AND id > ?", device, after);
  Withdrawal withdrawal(tx);
  for (const i64 id : ids) withdrawal.withdraw_unit(id);
  return ids.size();
}

}  // namespace

void weigh_unit(Transaction& tx, i64 device, i64 seen, double expected) {
  const double suspicion =
      tx.db.find<double>("SELECT suspicion FROM device WHERE id = ?", device).value_or(0);
  tx.db.run(
      "UPDATE device SET units = units + 1, witnesses_seen = witnesses_seen + ?, "
      "witnesses_expected = witnesses_expected + ?, suspicion = ? WHERE id = ?",
      expected > 0 ? seen : 0, expected, next_suspicion(suspicion, seen, expected), device);
  add_credit(tx, device, -evidence_of_loss(seen, expected));
}

void weigh_audit(Transaction& tx, i64 device, size_t confirmed) {
  tx.db.run("UPDATE device SET audits_passed = audits_passed + 1 WHERE id = ?", device);
  add_credit(tx, device, kWatchedLoss * static_cast<double>(confirmed));
}

void quarantine_if_suspect(Transaction& tx, i64 device) {
  if (!tx.db.exists(
          "SELECT 1 FROM device WHERE id = ? AND suspicion > ? AND quarantine_reason IS NULL",
          device, kSuspicionLimit)) {
    return;
  }
  quarantine(tx, device, "over its latest units it reported too few witnesses");
}

void quarantine_suspects(Transaction& tx) {
  for (const i64 device :
       tx.db.column<i64>("SELECT id FROM device WHERE suspicion > ?", kSuspicionLimit)) {
    quarantine_if_suspect(tx, device);
  }
}

void quarantine(Transaction& tx, i64 device, const std::string& reason,
                std::optional<i64> bad_unit) {
  tx.db.run(
      "UPDATE device SET quarantine_reason = coalesce(quarantine_reason, ?), "
      "good_unit = min(good_unit, ?) WHERE id = ?",
      reason, bad_unit ? *bad_unit - 1 : INT64_MAX, device);
  close_leases(tx, "SELECT id FROM lease WHERE device_id = ?", device);
  const size_t units = take_back_units(
      tx, device, tx.db.find<i64>("SELECT good_unit FROM device WHERE id = ?", device).value_or(0));
  record_activity(tx, device, {.failures = 1});
  record_warning(tx,
                 fmt::format("{} is quarantined: {}. Finished units to be searched again: {}{}",
                             describe_device(tx.db, device), reason, units,
                             units > 0 ? ". Any result line from them is void until then" : ""),
                 {.device = device});
  tx.work_changed = tx.jobs_have_news = true;
}

i64 lift_quarantine(Transaction& tx, const std::string& name) {
  i64 lifted = 0;
  for (const i64 device : devices_called(tx.db, name)) {
    if (tx.db.run(
            "UPDATE device SET quarantine_reason = NULL, suspicion = 0, credit = 0, proven = 0, "
            "checkpoint_unit = good_unit WHERE id = ? AND quarantine_reason IS NOT NULL",
            device) == 0) {
      continue;
    }
    record_warning(tx,
                   fmt::format("the quarantine of {} is lifted", describe_device(tx.db, device)),
                   {.device = device});
    ++lifted;
  }
  return lifted;
}

}  // namespace bydiv
