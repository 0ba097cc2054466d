#include "coordinator/leasing/timekeeping.h"

#include <fmt/format.h>

#include "coordinator/store/history.h"

namespace bydiv {

void follow_clock(Transaction& tx, Seconds elapsed) {
  // The two clocks are not read at the same instant, so a smaller difference may be none.
  constexpr Seconds kSmallestStep{0.5};
  constexpr Seconds kStepWorthAnEvent{10};
  // In a table, the offset is rolled back together with the deadlines if the transaction fails.
  tx.db.run("CREATE TEMP TABLE IF NOT EXISTS clock (offset REAL NOT NULL)");
  const Seconds offset = tx.now - elapsed;
  const auto before = tx.db.find<Seconds>("SELECT offset FROM clock");
  if (before && abs(offset - *before) < kSmallestStep) return;
  tx.db.run("REPLACE INTO clock (rowid, offset) VALUES (1, ?)", offset);
  if (!before) return;

  const Seconds step = offset - *before;
  tx.db.run("UPDATE lease SET expires_at = expires_at + ?1, due_at = due_at + ?1", step);
  tx.db.run("UPDATE session SET expires_at = expires_at + ?", step);
  tx.db.run("UPDATE audit SET queued_at = queued_at + ?", step);
  if (abs(step) < kStepWorthAnEvent) return;
  record_routine(tx, fmt::format("the system's clock has jumped by {:+.0f} s", step.count()));
}

void renew_deadlines(Transaction& tx) {
  const Seconds term = tx.settings.lease;
  tx.db.run("UPDATE lease SET expires_at = ?1 + ?2 * (1 + id % 1000 / 2000.0)", tx.now, term);
  tx.db.run("UPDATE session SET expires_at = ?1 WHERE expires_at > ?1", tx.now + term);
  tx.db.run("UPDATE audit SET queued_at = ?1 WHERE queued_at > ?1", tx.now);
}

}  // namespace bydiv
