#include "coordinator/leasing/leases.h"

#include <fmt/format.h>

#include "common/cost.h"
#include "coordinator/jobs/passes.h"
#include "coordinator/jobs/remaining_work.h"
#include "coordinator/leasing/activity.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/store/history.h"

namespace bydiv {
namespace {

Failures failures_after(Transaction& tx, const Lease& lease, Closing closing,
                        const std::string& error) {
  Failures failures = lease.searched_last ? Failures{} : lease.failures;
  if (closing == Closing::kPlain) return failures;
  ++failures.count;
  const std::string device = describe_device(tx.db, lease.device);
  if (closing == Closing::kLapsed) {
    failures.last_error = fmt::format("the lease of {} lapsed", device);
    return failures;
  }
  failures.last_error = fmt::format("{} failed: {}", device, error);
  if (std::ranges::count(failures.devices, lease.device) == 0)
    failures.devices.push_back(lease.device);
  std::ranges::sort(failures.devices);
  return failures;
}

void return_rest(Transaction& tx, const Lease& lease, const Block& rest, Closing closing,
                 const std::string& error) {
  const Failures failures = failures_after(tx, lease, closing, error);
  return_work(tx, lease, rest, failures);
  if (closing == Closing::kPlain) return;
  record_warning(tx,
                 fmt::format("job {}: {}; {} {}", lease.job, failures.last_error, describe(rest),
                             failures.too_many() ? "is set aside" : "is queued again"),
                 {lease.device, lease.job});
}

}  // namespace

std::optional<Interval<u256>> Lease::wanted() const {
  if (!searched_last) return Interval<u256>{extent(task.block, cut).first, wanted_last};
  if (*searched_last >= wanted_last) return std::nullopt;
  return Interval<u256>{*searched_last + 1, wanted_last};
}

std::optional<Block> Lease::searched_block() const {
  if (!searched_last) return std::nullopt;
  return tidy_piece(task.block, cut, {extent(task.block, cut).first, *searched_last});
}

std::optional<Block> Lease::wanted_block() const {
  const auto span = wanted();
  return span ? tidy_piece(task.block, cut, *span) : std::nullopt;
}

std::optional<Unit> Lease::as_unit() const {
  auto searched = searched_block();
  if (!searched || audit) return std::nullopt;
  return Unit{.device = device,
              .job = job,
              .task = {std::move(*searched), task.method, task.witness_bits},
              .cut = cut,
              .witness_count = witness_count,
              .factor_count = factor_count,
              .kept_bits = kept_bits,
              .kept = kept.witnesses,
              .seal = {},
              .pass = pass};
}

Lease new_lease(Transaction& tx, const Session& session, i64 job, Task task, Cut cut) {
  const Seconds busy_until =
      tx.db.find<Seconds>("SELECT max(due_at) FROM lease WHERE session_id = ?", session.id)
          .value_or(tx.now);
  Lease lease;
  lease.id = tx.random.token();
  lease.session = session.id;
  lease.device = session.device;
  lease.job = job;
  lease.cut = cut;
  lease.expires_at = tx.now + tx.settings.lease;
  lease.due_at =
      std::max(busy_until, tx.now) + Seconds(cost(task.block, task.method) / session.speed);
  lease.wanted_last = extent(task.block, cut).last;
  lease.kept_bits = choose_kept_bits(task, load_job(tx.db, job).total.k);
  lease.task = std::move(task);
  return lease;
}

void insert_lease(Connection& db, const Lease& lease) {
  db.run(
      "INSERT INTO lease (id, session_id, device_id, job_id, audit_id, cut, method, witness_bits, "
      "other_arithmetic, failures, failed_by, kept_bits, slice_cut, slice_first, slice_last, "
      "expires_at, due_at, wanted_last, slices, witness_count, factor_count, seen, expected, kept, "
      "slice_findings, pass_id, class_first, class_last, {block}) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, 0, ?, ?, "
      "?, ?, ?, {block?})",
      lease.id, lease.session, lease.device, lease.job, lease.audit, lease.cut, lease.task.method,
      lease.task.witness_bits, lease.other_arithmetic, lease.failures.count, lease.failures.devices,
      lease.kept_bits, lease.slice_cut, lease.slice, lease.expires_at, lease.due_at,
      lease.wanted_last, lease.kept, lease.slice_findings, lease.pass, lease.task.block.classes,
      lease.task.block);
}

void update_lease(Connection& db, const Lease& lease) {
  db.run(
      "UPDATE lease SET expires_at = ?, due_at = ?, searched_last = ?, wanted_last = ?, slices = "
      "?, "
      "witness_count = ?, factor_count = ?, seen = ?, expected = ?, kept = ?, slice_findings = ? "
      "WHERE id = ?",
      lease.expires_at, lease.due_at, lease.searched_last, lease.wanted_last, lease.slices,
      lease.witness_count, lease.factor_count, lease.seen, lease.expected, lease.kept,
      lease.slice_findings, lease.id);
}

std::optional<Lease> find_lease(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT id, session_id, device_id, job_id, audit_id, cut, method, witness_bits, "
      "other_arithmetic, failures, failed_by, kept_bits, slice_cut, slice_first, slice_last, "
      "expires_at, due_at, searched_last, wanted_last, slices, witness_count, factor_count, seen, "
      "expected, kept, slice_findings, pass_id, class_first, class_last, {block} "
      "FROM lease WHERE id = ?",
      id);
  if (!query.next()) return std::nullopt;
  Lease lease;
  query.read(lease.id, lease.session, lease.device, lease.job, lease.audit, lease.cut,
             lease.task.method, lease.task.witness_bits, lease.other_arithmetic,
             lease.failures.count, lease.failures.devices, lease.kept_bits, lease.slice_cut,
             lease.slice, lease.expires_at, lease.due_at, lease.searched_last, lease.wanted_last,
             lease.slices, lease.witness_count, lease.factor_count, lease.seen, lease.expected,
             lease.kept, lease.slice_findings, lease.pass, lease.task.block.classes,
             lease.task.block);
  return lease;
}

ClosedLease close_lease(Transaction& tx, const Lease& lease, Closing closing,
                        const std::string& error) {
  tx.db.run("DELETE FROM lease WHERE id = ?", lease.id);
  release_pieces_waiting_for(tx, lease.id);
  tx.work_changed = true;
  if (closing != Closing::kPlain) record_activity(tx, lease.device, {.failures = 1});
  const auto rest = lease.audit ? std::nullopt : lease.wanted_block();
  if (rest) return_rest(tx, lease, *rest, closing, error);
  const auto unit = lease.as_unit();
  ClosedLease closed{lease, closing};
  if (unit) closed.unit = insert_unit(tx.db, *unit, tx.now);
  if (lease.pass && !rest) {
    note_pass_failures(tx, *lease.pass, lease.job, {});
    closed.finished_pass = finish_pass_if_complete(tx, *lease.pass, lease.job);
  }
  return closed;
}

void return_work(Transaction& tx, const Lease& lease, const Block& part, const Failures& failures) {
  if (!lease.pass) return add_piece(tx, load_job(tx.db, lease.job), part, failures);
  return_to_pass(tx, *lease.pass, part.classes.value());
  note_pass_failures(tx, *lease.pass, lease.job, failures);
}

ClosedLeases close_all(Transaction& tx, const std::vector<Lease>& leases, Closing closing) {
  ClosedLeases closed;
  for (const Lease& lease : leases) closed.push_back(close_lease(tx, lease, closing));
  return closed;
}

ClosedLeases trim_leases(Transaction& tx, const Job& job, const std::vector<Hit>& factors) {
  ClosedLeases closed;
  for (Lease& lease :
       find_leases(tx.db,
                   "SELECT id FROM lease WHERE job_id = ? AND audit_id IS NULL AND cut = ? "
                   "AND exponent_first BETWEEN ? AND ? AND exponent_first = exponent_last",
                   job.id, Cut::kRange, factors.front().exponent, factors.back().exponent)) {
    const auto rest = lease.wanted_block();
    if (!rest || !mentions(factors, rest->exponents.span.first)) continue;
    if (const auto wanted = without_factored(tx.db, job, *rest)) {
      lease.wanted_last = wanted->range.span.last;
      update_lease(tx.db, lease);
    } else {
      // If nothing is searched yet, the whole unit is handed back, and trim_pieces() drops it.
      lease.wanted_last = lease.searched_last.value_or(lease.wanted_last);
      closed.push_back(close_lease(tx, lease));
    }
  }
  return closed;
}

}  // namespace bydiv
