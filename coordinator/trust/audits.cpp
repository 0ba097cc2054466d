#include "coordinator/trust/audits.h"

#include <fmt/format.h>

#include "common/cost.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/store/history.h"
#include "coordinator/trust/pass_audits.h"
#include "coordinator/trust/quarantine.h"

namespace bydiv {
namespace {

// A new device has a slice of every unit audited, 1.25 times the usual share in all; a proven one a
// thicker slice of every fourth unit. At the default rate, audits then add at most 3.1% to a lone
// device's time, with the slowest arithmetic that counts as cheap. An H100's integers have just
// under half the speed of its FP64.
constexpr double kNewDeviceFactor = 1.25;
constexpr double kProvenSliceFactor = 4;
constexpr double kCheapArithmeticRatio = 0.4;

// A unit with fewer witnesses has no statistics to speak of. If it is also this brief, all of it is
// audited.
constexpr double kFewWitnesses = 64;
constexpr Seconds kBriefUnit{0.002};

// An auditor may be this many times slower than the first device, or take this long.
constexpr double kMaxSlowdown = 8;
constexpr Seconds kQuickAudit{1};

constexpr i64 kMaxAuditFailures = 10;

struct Audit {
  i64 id = 0;
  i64 job = 0;
  i64 unit = 0;
  Seconds queued_at{};
  double min_speed = 0;
  i64 first_device = 0;
  std::optional<i64> second_device;
  Task task;
  Cut cut = Cut::kRange;
  Findings first;
  Findings second;
  std::optional<i64> pass;  // if it is a window of a pass, which has no first device and no unit
};

Audit read_audit(Query& query) {
  Audit audit;
  query.read(audit.id, audit.job, audit.unit, audit.queued_at, audit.min_speed, audit.first_device,
             audit.second_device, audit.task.method, audit.task.block.classes, audit.task.block);
  return audit;
}

Audit load_audit(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT id, job_id, unit_id, queued_at, min_speed, first_device_id, second_device_id, "
      "method, "
      "class_first, class_last, {block}, cut, witness_bits, first_findings, second_findings, "
      "pass_id "
      "FROM audit WHERE id = ?",
      id);
  if (!query.next()) throw std::runtime_error(fmt::format("audit {} is missing", id));
  Audit audit = read_audit(query);
  query.read(audit.cut, audit.task.witness_bits, audit.first, audit.second, audit.pass);
  return audit;
}

bool lacks_statistics(const Task& task) {
  return !task.block.form.has_k() ||
         expected_hits(task) - expected_hits({task.block, task.method, kNoWitnesses}) <
             kFewWitnesses;
}

// A random interval of `whole`. It is drawn as if it could hang over either end, so that every
// position has the same chance, `share`.
Interval<u256> random_window(Interval<u256> whole, double share, Random& random) {
  if (share >= 1) return whole;
  const double width = share / (1 - share);
  const double start = random.fraction() * (1 + width) - width;
  const auto at = [&](double fraction) {
    const double offset = std::max(fraction, 0.0) * whole.size();
    return offset >= static_cast<double>(whole.last - whole.first)
               ? whole.last
               : whole.first + u256::from_double(offset);
  };
  return {at(start), at(start + width)};
}

// Whether this device should take the audit. The first choice is a fast enough device that has not
// searched the slice, then one that has, then any.
bool should_run(Transaction& tx, const Audit& audit, const Session& session) {
  if (!session.abilities.can_search(audit.task.block, audit.task.method)) return false;
  const Abilities needed = abilities_for(audit.task.block, audit.task.method);
  if (session.speed < audit.min_speed) return !other_device_online(tx, {}, audit.min_speed, needed);
  if (session.device != audit.first_device && session.device != audit.second_device) return true;
  // After this long any other device would have asked for work, so stop waiting for one.
  if (tx.now - audit.queued_at > tx.settings.lease + 2 * tx.settings.unit) return true;
  const std::vector<u64> involved{static_cast<u64>(audit.first_device),
                                  static_cast<u64>(audit.second_device.value_or(0))};
  return !other_device_online(tx, involved, audit.min_speed, needed);
}

std::optional<i64> choose_audit(Transaction& tx, const Session& session) {
  Query query = tx.db.query(
      "SELECT id, job_id, unit_id, queued_at, min_speed, first_device_id, second_device_id, "
      "method, "
      "class_first, class_last, {block} FROM audit WHERE leased = 0 AND (? OR job_id IN own_job) "
      "AND NOT (SELECT paused FROM job WHERE job.id = job_id) ORDER BY id LIMIT 64",
      tx.every_job);
  while (query.next()) {
    const Audit audit = read_audit(query);
    if (should_run(tx, audit, session)) return audit.id;
  }
  return std::nullopt;
}

// The first hit that another run has and `run` lacks. Every stored hit has been verified, so a run
// that lacks one is wrong whatever the majority says.
std::optional<Hit> first_missed(const Findings& run, std::initializer_list<const Findings*> all) {
  for (const auto list : {&Findings::factors, &Findings::witnesses}) {
    for (const Findings* other : all) {
      for (const Hit& hit : other->*list) {
        if (!std::ranges::binary_search(run.*list, hit)) return hit;
      }
    }
  }
  return std::nullopt;
}

void judge_dispute(Transaction& tx, const Audit& audit, i64 second_device, const Lease& third) {
  const auto judge = [&](i64 device, const Findings& run, std::optional<i64> unit) {
    const auto missed = first_missed(run, {&audit.first, &audit.second, &third.slice_findings});
    if (!missed) return;
    quarantine(tx, device,
               fmt::format("an audit showed that it missed the factor or witness {} of {}",
                           missed->divisor, third.task.block.form.name(missed->exponent)),
               unit);
  };
  judge(audit.first_device, audit.first, audit.unit);
  judge(second_device, audit.second, std::nullopt);
  judge(third.device, third.slice_findings, std::nullopt);
}

// After a disagreement, either the pass has been reopened and its audits are gone, or the auditor
// was at fault and the audit stays queued.
void settle_pass_audit(Transaction& tx, const Audit& audit, i64 pass, const Lease& lease) {
  if (!judge_pass_audit(tx, pass, lease)) return;
  tx.db.run("DELETE FROM audit WHERE id = ?", audit.id);
  if (!tx.db.exists("SELECT 1 FROM audit WHERE pass_id = ?", pass)) close_pass_audits(tx, pass);
}

// `holder_speed` is that of the device whose work is audited.
void insert_audit(Transaction& tx, Audit audit, double holder_speed) {
  const Task& task = audit.task;
  audit.min_speed =
      std::min(holder_speed / kMaxSlowdown, cost(task.block, task.method) / kQuickAudit.count());
  tx.db.run(
      "INSERT INTO audit (job_id, unit_id, leased, queued_at, min_speed, failures, "
      "first_device_id, "
      "cut, method, witness_bits, first_findings, second_findings, pass_id, class_first, "
      "class_last, "
      "{block}) VALUES (?, ?, 0, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, {block?})",
      audit.job, audit.unit, tx.now, audit.min_speed, audit.first_device, audit.cut, task.method,
      task.witness_bits, audit.first, Findings{}, audit.pass, task.block.classes, task.block);
}

double speed_of_holder(Transaction& tx, const Lease& lease) {
  const auto session = find_session(tx.db, lease.session);
  return session ? session->speed : 0;
}

}  // namespace

void choose_audit_slice(Transaction& tx, const Session& session, Lease& lease) {
  const double rate = tx.settings.audit_rate;
  if (rate <= 0) return;
  const Task& task = lease.task;
  double share = std::min(1.0, rate * (session.proven ? kProvenSliceFactor : kNewDeviceFactor));
  if (cost(task.block, task.method) <= session.speed * kBriefUnit.count() &&
      lacks_statistics(task)) {
    share = 1;
  } else if (session.proven && tx.random.fraction() * share >= rate) {
    return;
  }
  const bool many_exponents =
      lease.cut == Cut::kExponents && exponent_count(task.block) * share >= 2;
  const Cut cut = many_exponents || lease.pass ? lease.cut : Cut::kRange;
  // A slice is at least one class. Where that is more than the share, fewer units are audited.
  if (lease.pass && tx.random.fraction() > share * extent(task.block, cut).size()) return;
  lease.slice_cut = cut;
  lease.slice = random_window(extent(task.block, cut), share, tx.random);
}

void queue_audit(Transaction& tx, const Lease& lease, const Block& searched, i64 unit) {
  if (!lease.slice_cut) return;
  const Cut cut = *lease.slice_cut;
  const auto span = intersect(lease.slice, extent(searched, cut));
  const auto slice = span ? tidy_piece(searched, cut, *span) : std::nullopt;
  if (!slice) return;
  Audit audit;
  audit.job = lease.job;
  audit.unit = unit;
  audit.first_device = lease.device;
  audit.task = {*slice, lease.task.method, lease.task.witness_bits};
  audit.cut = lease.cut;
  audit.first = lease.slice_findings;
  insert_audit(tx, std::move(audit), speed_of_holder(tx, lease));
}

void queue_pass_audits(Transaction& tx, const Lease& last) {
  const double speed = speed_of_holder(tx, last);
  for (Task& task : pass_audit_tasks(tx.db, last.pass.value(), speed * tx.settings.unit.count())) {
    Audit audit;
    audit.job = last.job;
    audit.pass = last.pass;
    audit.task = std::move(task);
    insert_audit(tx, std::move(audit), speed);
  }
}

std::optional<Lease> lease_audit(Transaction& tx, const Session& session) {
  const auto id = choose_audit(tx, session);
  if (!id) return std::nullopt;
  const Audit audit = load_audit(tx.db, *id);
  Lease lease = new_lease(tx, session, audit.job, audit.task, audit.cut);
  lease.audit = audit.id;
  lease.other_arithmetic = session.device == audit.first_device && !audit.second_device &&
                           session.other_speed_ratio >= kCheapArithmeticRatio;
  lease.slice_cut = audit.cut;
  lease.slice = extent(audit.task.block, audit.cut);
  insert_lease(tx.db, lease);
  tx.db.run("UPDATE audit SET leased = 1 WHERE id = ?", audit.id);
  return lease;
}

bool should_relieve(Transaction& tx, i64 audit, const Session& holder, const Session& session) {
  return tx.db.exists("SELECT 1 FROM audit WHERE id = ? AND ? < min_speed AND min_speed <= ?",
                      audit, holder.speed, session.speed);
}

void return_audit(Transaction& tx, i64 audit, bool failed) {
  tx.db.run("UPDATE audit SET leased = 0, failures = failures + ? WHERE id = ?", failed, audit);
  // A disagreement is never dropped: one of its two runs is known to be wrong.
  if (failed &&
      tx.db.run("DELETE FROM audit WHERE id = ? AND failures >= ? AND second_device_id IS NULL",
                audit, kMaxAuditFailures) > 0) {
    record_warning(tx,
                   fmt::format("an audit is given up after {} failed leases", kMaxAuditFailures));
  }
}

void settle_audit(Transaction& tx, const Lease& lease) {
  const Audit audit = load_audit(tx.db, lease.audit.value_or(0));
  if (audit.pass) return settle_pass_audit(tx, audit, *audit.pass, lease);
  if (!audit.second_device && lease.slice_findings != audit.first) {
    tx.db.run(
        "UPDATE audit SET second_device_id = ?, second_findings = ?, queued_at = ? WHERE id = ?",
        lease.device, lease.slice_findings, tx.now, audit.id);
    record_warning(tx,
                   fmt::format("job {}: {} and {} disagree on {}; a third run will settle it",
                               audit.job, describe_device(tx.db, audit.first_device),
                               describe_device(tx.db, lease.device), describe(audit.task.block)),
                   {audit.first_device, audit.job});
    return;
  }
  tx.db.run("DELETE FROM audit WHERE id = ?", audit.id);
  if (audit.second_device) {
    judge_dispute(tx, audit, *audit.second_device, lease);
  } else {
    // A device that repeats itself may repeat its faults.
    const bool independent = lease.device != audit.first_device;
    weigh_audit(tx, audit.first_device, independent ? audit.first.witnesses.size() : 0);
  }
  update_job_state(tx, audit.job);
}

}  // namespace bydiv
