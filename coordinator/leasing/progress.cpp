#include "coordinator/leasing/progress.h"

#include <fmt/format.h>

#include "common/cost.h"
#include "common/witness_counts.h"
#include "coordinator/jobs/passes.h"
#include "coordinator/leasing/activity.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace {

Findings findings_in_slice(const Lease& lease, const Findings& findings) {
  if (!lease.slice_cut) return {};
  return findings_in(piece(lease.task.block, *lease.slice_cut, lease.slice), findings);
}

void advance(Transaction& tx, Lease& lease, Session& holder, const Tally& tally, Seconds busy) {
  lease.searched_last = tally.positions.last;
  lease.witness_count += std::ssize(tally.findings.witnesses);
  lease.factor_count += std::ssize(tally.findings.factors);
  lease.seen += tally.seen;
  lease.expected += tally.expected;
  lease.kept = unite(lease.kept, tally.kept);
  lease.slice_findings = unite(lease.slice_findings, findings_in_slice(lease, tally.findings));
  if (lease.audit) return record_activity(tx, lease.device, {.auditing = busy});
  if (!tally.block) return;
  if (lease.pass) {
    enter_pass_progress(tx, *lease.pass, *tally.block, tally.findings);
  } else {
    add_coverage(tx.db, *tally.block, Source::kSearched);
  }
  tx.db.run("UPDATE job SET witness_count = witness_count + ? WHERE id = ?",
            tally.findings.witnesses.size(), lease.job);
  record_work(tx, holder, tally.amount, busy);
}

// Extends the lease and the others that the device holds, since a report shows it to be working.
void renew(Transaction& tx, Lease& lease, const Session& holder, const Report& report) {
  const auto rest = lease.wanted_block();
  const Seconds due = tx.now + Seconds(rest ? cost(*rest, lease.task.method) / holder.speed : 0);
  lease.expires_at = tx.now + tx.settings.lease;
  for (const i64 id : report.held) {
    tx.db.run(
        "UPDATE lease SET expires_at = ?, due_at = due_at + iif(due_at > ?, ?, 0) "
        "WHERE id = ? AND session_id = ?",
        lease.expires_at, lease.due_at, due - lease.due_at, id, lease.session);
  }
  lease.due_at = due;
  lease.slices = std::max(lease.slices, report.slices);
}

}  // namespace

std::optional<std::string> witness_shortage(const Lease& lease, const Tally& tally) {
  const i64 seen = lease.seen + tally.seen;
  const double expected = lease.expected + tally.expected;
  if (!tally.block || !implausibly_few(seen, expected)) return std::nullopt;
  return fmt::format("it reported {} witnesses where {:.0f} were expected, in {}", seen, expected,
                     describe(lease.task.block));
}

ClosedLeases enter_progress(Transaction& tx, Lease& lease, Session& holder, const Report& report,
                            const std::optional<Tally>& tally) {
  if (tally && report.searched) {
    advance(tx, lease, holder, *tally,
            report.busy * (tally->positions.size() / report.searched->size()));
  }
  if (tally || report.slices > lease.slices) renew(tx, lease, holder, report);
  if (!lease.wanted() || report.ending == Report::Ending::kReleased)
    return {close_lease(tx, lease)};
  if (report.ending == Report::Ending::kFailed) {
    return {close_lease(tx, lease, Closing::kFailed, shown_error(report))};
  }
  update_lease(tx.db, lease);
  return {};
}

ClosedLeases call_off_above(Transaction& tx, i64 job_id, const std::vector<Hit>& factors) {
  const Job job = load_job(tx.db, job_id);
  if (!job.spec.ends_after_factor()) return {};
  ClosedLeases closed = trim_leases(tx, job, factors);
  trim_pieces(tx, job, factors);
  // A piece that was shortened or dropped has left its pass.
  for (const Lease& lease :
       find_leases(tx.db,
                   "SELECT id FROM lease WHERE job_id = ?1 AND pass_id IS NOT NULL "
                   "AND NOT EXISTS (SELECT 1 FROM piece WHERE job_id = ?1 "
                   "AND pass_id = lease.pass_id)",
                   job_id)) {
    closed.push_back(close_lease(tx, lease));
  }
  update_job_state(tx, job_id);
  return closed;
}

}  // namespace bydiv
