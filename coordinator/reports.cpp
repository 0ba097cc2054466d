#include "coordinator/reports.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "common/cost.h"
#include "common/verifier.h"
#include "coordinator/audits.h"
#include "coordinator/expectation.h"
#include "coordinator/factors.h"
#include "coordinator/geometry.h"
#include "coordinator/ledger.h"
#include "coordinator/trust.h"

namespace bydiv {
namespace {

constexpr size_t kMaxErrorBytes = 500;

// Why the stretch cannot have been searched, if that is plain already.
std::optional<std::string> disproof(Transaction& tx, const Lease& lease, const Tally& tally) {
  if (!tally.block) return std::nullopt;
  const i64 seen = lease.seen + tally.seen;
  const double expected = lease.expected + tally.expected;
  if (implausibly_few(seen, expected)) {
    return fmt::format("it reported {} witnesses where {:.0f} were expected, in {}", seen, expected,
                       describe(lease.task.block));
  }
  // A band of the stepper would have all its exponents' factors read again at every report.
  if (lease.cut == Cut::kRange && !is_single(*tally.block)) return std::nullopt;
  for (const Hit& known : factors_in(tx.db, *tally.block)) {
    if (!std::ranges::binary_search(tally.findings.factors, known) &&
        check_factor(known) == Verdict::kValid) {
      return fmt::format("it missed the known factor {} of M{}", known.divisor, known.exponent);
    }
  }
  return std::nullopt;
}

void advance(Transaction& tx, Lease& lease, Session& holder, const Tally& tally, Seconds busy) {
  lease.searched_last = tally.positions.last;
  lease.witness_count += std::ssize(tally.findings.witnesses);
  lease.factor_count += std::ssize(tally.findings.factors);
  lease.seen += tally.seen;
  lease.expected += tally.expected;
  lease.kept = unite(lease.kept, tally.kept);
  lease.slice_findings = unite(lease.slice_findings, findings_in_slice(lease, tally.findings));
  if (!tally.block || lease.audit) return;
  add_coverage(tx.db, *tally.block, Source::kSearched);
  tx.db.run("UPDATE job SET witness_count = witness_count + ? WHERE id = ?",
            tally.findings.witnesses.size(), lease.job);
  record_work(tx, holder, tally.amount, busy);
}

// The device is alive and working, which keeps the units that it has queued too.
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

void end_or_update(Transaction& tx, const Lease& lease, const Report& report) {
  const bool finished = !lease.wanted();
  if (finished || report.ending == Report::Ending::kReleased) {
    close_lease(tx, lease);
  } else if (report.ending == Report::Ending::kFailed) {
    close_lease(tx, lease, Closing::kFailed,
                absl::CHexEscape(report.error.substr(0, kMaxErrorBytes)));
  } else {
    update_lease(tx.db, lease);
    return;
  }
  if (finished && lease.audit) settle_audit(tx, lease);
  quarantine_if_suspect(tx, lease.device);
}

// Returns the reason for a quarantine, if the report gives one.
std::optional<std::string> enter_progress(Transaction& tx, Lease& lease, Session& holder,
                                          const Report& report, const CheckedReport& checked) {
  const auto fresh = fresh_positions(lease, report);
  if (fresh && report.searched) {
    // The lease may have moved on since the check.
    std::optional<Tally> again;
    const Tally& tally = checked.tally && checked.tally->positions == *fresh
                             ? *checked.tally
                             : again.emplace(tally_of(lease, *fresh, report.findings));
    if (auto reason = disproof(tx, lease, tally)) return reason;
    advance(tx, lease, holder, tally, report.busy * (fresh->size() / report.searched->size()));
  }
  if (fresh || report.slices > lease.slices) renew(tx, lease, holder, report);
  end_or_update(tx, lease, report);
  return std::nullopt;
}

void call_off_above(Transaction& tx, i64 job_id, const std::vector<Hit>& factors) {
  const Job job = load_job(tx.db, job_id);
  if (!job.spec.stop_at_first) return;
  trim_leases(tx, job, factors);
  trim_pieces(tx, job, factors);
  update_job_state(tx, job_id);
}

bool is_open(Transaction& tx, i64 lease) {
  return tx.db.exists("SELECT 1 FROM lease WHERE id = ?", lease);
}

}  // namespace

Receipt enter_report(Transaction& tx, const Report& report, const CheckedReport& checked) {
  auto lease = find_lease(tx.db, report.lease);
  const std::optional<i64> job = lease ? std::optional(lease->job) : std::nullopt;
  const i64 session_id = lease ? lease->session : report.session;
  auto session = find_session(tx.db, session_id);

  std::optional<std::string> fault = checked.fault;
  if (session) keep_online(tx, *session);
  if (lease && session && !fault) fault = enter_progress(tx, *lease, *session, report, checked);
  if (session && fault && !session->quarantine_reason) quarantine(tx, session->device, *fault);

  const Provenance provenance{tx.now, session ? session->worker : "unknown", job,
                              checked.prime_exponents};
  if (insert_factors(tx.db, checked.true_factors, provenance) > 0) tx.jobs_have_news = true;
  if (job && !checked.true_factors.empty()) call_off_above(tx, *job, checked.true_factors);

  Receipt receipt;
  if (const auto open = find_lease(tx.db, report.lease)) receipt.wanted = open->wanted();
  for (const i64 id : report.held) {
    if (!is_open(tx, id)) receipt.closed.push_back(id);
  }
  receipt.reporter = find_session(tx.db, session_id);
  return receipt;
}

}  // namespace bydiv
