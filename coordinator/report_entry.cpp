#include "coordinator/report_entry.h"

#include "coordinator/leasing/progress.h"
#include "coordinator/ledger/factors.h"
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

void store_factors(Transaction& tx, const CheckedReport& checked, const std::optional<Lease>& lease,
                   const std::optional<Session>& session) {
  const Provenance provenance{tx.now, session ? session->worker : "unknown",
                              lease ? std::optional(lease->job) : std::nullopt,
                              checked.prime_exponents, checked.form};
  if (insert_factors(tx.db, checked.true_factors, provenance) > 0) tx.jobs_have_news = true;
  if (lease && !checked.true_factors.empty()) {
    review_closed(tx, call_off_above(tx, lease->job, checked.true_factors));
  }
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
  auto session = find_session(tx.db, lease ? lease->session : report.session);
  if (session) keep_online(tx, *session);

  // Check what only the database can show.
  const auto tally = lease ? current_tally(*lease, report, checked) : std::nullopt;
  const auto fault = lease && tally ? disproof(tx, *lease, *tally) : checked.fault;

  // Enter.
  if (lease && session && !fault)
    review_closed(tx, enter_progress(tx, *lease, *session, report, tally));
  store_factors(tx, checked, lease, session);

  // Judge.
  if (session && fault && !session->quarantine_reason) quarantine(tx, session->device, *fault);
  if (session) quarantine_if_suspect(tx, session->device);
  return receipt_for(tx, report, lease ? lease->session : report.session);
}

}  // namespace bydiv
