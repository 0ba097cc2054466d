#include "coordinator/dispatch.h"

#include "common/limits.h"
#include "coordinator/leasing/cutter.h"
#include "coordinator/leasing/sharing.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/store/store.h"
#include "coordinator/trust/audits.h"
#include "coordinator/trust/review.h"

namespace bydiv {
namespace {

// Pieces that turn out to need no lease are skipped at about 0.1 ms each.
constexpr int kMaxStepsInTransaction = 256;

Offer offer_of(Transaction& tx, const Lease& lease) {
  const Block& block = lease.task.block;
  const bool stops = tx.db.exists("SELECT 1 FROM job WHERE id = ? AND after_factor", lease.job);
  return {lease.id,
          lease.job,
          task_piece(lease.task, lease.cut, lease.wanted().value_or(extent(block, lease.cut))),
          lease.cut,
          lease.other_arithmetic,
          stops && is_single(block)};
}

// Looks among the leases that will end last for one that the idle device would finish sooner, and
// queues all or part of it again. Returns whether it found one.
bool relieve_slowest(Transaction& tx, const Session& idle) {
  for (Lease& lease :
       find_leases(tx.db, "SELECT id FROM lease WHERE due_at > ? ORDER BY due_at DESC LIMIT 8",
                   tx.now + kMinGain)) {
    const auto holder = find_session(tx.db, lease.session);
    if (!holder || !idle.abilities.can_search(lease.task.block, lease.task.method)) continue;
    if (!lease.audit) {
      // The idle device is not given work on which it has failed, so the holder would only get it
      // back.
      if (std::ranges::count(lease.failures.devices, idle.device) > 0) continue;
      if (const auto closed = share_out(tx, lease, *holder, idle)) {
        review_closed(tx, *closed);
        return true;
      }
    } else if (should_relieve(tx, *lease.audit, *holder, idle)) {
      review_closed(tx, {close_lease(tx, lease)});
      return true;
    }
  }
  return false;
}

// Whether any job has work left that could come to this device.
bool may_get_work(Transaction& tx, const Session& session) {
  for (Query jobs =
           tx.db.query("SELECT id FROM job WHERE state = ? AND paused = 0 AND (? OR id IN own_job)",
                       JobState::kActive, tx.every_job);
       jobs.next();) {
    if (can_work_on(session.abilities, load_job(tx.db, jobs.get<i64>()))) return true;
  }
  return false;
}

struct Search {
  std::optional<Lease> lease;
  bool unfinished = false;
};

Search find_work(Transaction& tx, const Session& session) {
  if (auto audit = lease_audit(tx, session)) return {std::move(audit)};
  i64 passed_over = 0;
  for (int steps = 0; steps < kMaxStepsInTransaction;) {
    const auto job = tx.db.find<i64>(
        "SELECT id FROM job WHERE state = ? AND paused = 0 AND (? OR id IN own_job) "
        "AND EXISTS (SELECT 1 FROM piece WHERE job_id = job.id AND state = ?) "
        "ORDER BY priority DESC, id LIMIT 1 OFFSET ?",
        JobState::kActive, tx.every_job, PieceState::kReady, passed_over);
    if (!job) return {};
    const Job loaded = load_job(tx.db, *job);
    CutResult result = can_work_on(session.abilities, loaded) ? cut_unit(tx, loaded, session)
                                                              : CutResult{.blocked = true};
    if (result.lease) {
      choose_audit_slice(tx, session, *result.lease);
      insert_lease(tx.db, *result.lease);
      return {std::move(result.lease)};
    }
    if (result.blocked) {
      ++passed_over;
    } else {
      steps += result.took_long ? kMaxStepsInTransaction / 4 : 1;
      update_job_state(tx, *job);
    }
  }
  return {std::nullopt, true};
}

}  // namespace

Dispatch dispatch(Transaction& tx, i64 session_id, const std::vector<i64>& held) {
  const auto session = find_session(tx.db, session_id);
  if (!session) throw NotFound("the session is unknown; register again");
  refuse_if_quarantined(*session);
  keep_online(tx, *session);
  if (session->draining) return {.offer = {}, .idle = true, .drain = session->can_drain};

  const auto open = tx.db.column<i64>("SELECT id FROM lease WHERE session_id = ?", session_id);
  for (const i64 id : open) {
    const auto lost = std::ranges::count(held, id) == 0 ? find_lease(tx.db, id) : std::nullopt;
    if (lost) return {offer_of(tx, *lost)};
  }
  if (open.size() >= kMaxHeldLeases) return {};

  Search search = find_work(tx, *session);
  if (!search.lease && !search.unfinished && open.empty() && relieve_slowest(tx, *session)) {
    search = find_work(tx, *session);
  }
  if (search.lease) return {offer_of(tx, *search.lease)};
  return {std::nullopt, !may_get_work(tx, *session), search.unfinished};
}

}  // namespace bydiv
