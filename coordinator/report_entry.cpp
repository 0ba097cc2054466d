#include "coordinator/report_entry.h"

#include "coordinator/leasing/progress.h"
#include "coordinator/trust/disproof.h"
#include "coordinator/trust/quarantine.h"
#include "coordinator/trust/review.h"

namespace bydiv {
namespace {

// The part of the report that is new to the lease, which may have moved on since the check.
std::optional<Tally> current_tally(const Lease& lease, const Report& report,
                                   const CheckedReport& checked) {
  const auto fresh = fresh_positions(lease, report);
  if (!fresh || checked.fault) return std::nullopt;
  if (checked.tally && checked.tally->positions == *fresh) return checked.tally;
  return tally_of(lease, *fresh, report.findings);
}

// Looks for signs that the device skipped some of what it reports: far too few witnesses, or a
// known factor that it did not find. Returns the reason for a quarantine, if there is one.
std::optional<std::string> fault_of_tally(Connection& db, const Lease& lease, const Tally& tally) {
  if (auto shortage = witness_shortage(lease, tally)) return shortage;
  return missed_factor(db, lease, tally);
}

EnteredReport receipt_for(Transaction& tx, const Report& report, i64 session) {
  EnteredReport receipt;
  if (const auto open = find_lease(tx.db, report.lease)) receipt.wanted = open->wanted();
  for (const i64 id : report.held) {
    if (!tx.db.exists("SELECT 1 FROM lease WHERE id = ?", id)) receipt.closed.push_back(id);
  }
  receipt.reporter = find_session(tx.db, session);
  return receipt;
}

}  // namespace

EnteredReport enter_report(Transaction& tx, const Report& report, const CheckedReport& checked) {
  auto lease = find_lease(tx.db, report.lease);
  const std::optional<i64> job = lease ? std::optional(lease->job) : std::nullopt;
  const i64 session_id = lease ? lease->session : report.session;
  auto session = find_session(tx.db, session_id);
  if (session) keep_online(tx, *session);

  // Check what only the database can show. The report's own factors are not stored yet, so they
  // need not be read back.
  const auto tally = lease ? current_tally(*lease, report, checked) : std::nullopt;
  const auto fault = lease && tally ? fault_of_tally(tx.db, *lease, *tally) : checked.fault;

  // Enter. Factors go first, while the ledger still shows what was recorded without them. If they
  // disprove a record, this lease may be closed and its device quarantined, so both are looked up
  // again.
  if (enter_factors(tx, checked.true_factors,
                    {tx.now, session ? session->worker : "unknown", job, checked.prime_exponents,
                     checked.form}) > 0) {
    lease = find_lease(tx.db, report.lease);
    session = find_session(tx.db, session_id);
  }
  if (lease && session && !fault)
    review_closed(tx, enter_progress(tx, *lease, *session, report, tally));
  if (job && !checked.true_factors.empty()) {
    review_closed(tx, call_off_above(tx, *job, checked.true_factors));
  }

  // Judge.
  if (session && fault && !session->quarantine_reason) quarantine(tx, session->device, *fault);
  if (session) quarantine_if_suspect(tx, session->device);
  return receipt_for(tx, report, session_id);
}

}  // namespace bydiv
