#include "coordinator/leasing/cutter.h"

#include "common/witness_counts.h"
#include "coordinator/jobs/level_order.h"
#include "coordinator/jobs/remaining_work.h"
#include "coordinator/leasing/pass_cutter.h"
#include "coordinator/leasing/unit_size.h"

namespace bydiv {
namespace {

// Cuts one unit for a device from the start of a piece, and queues the rest as pieces again.
class Cutting {
 public:
  Cutting(Transaction& tx, const Job& job, const Session& session, Piece piece)
      : tx_(tx), job_(job), session_(session), piece_(std::move(piece)) {}

  // Narrows the piece down to its first block that is still to be searched. Any step on the way may
  // instead replace the piece by finer ones.
  CutResult run() {
    if (piece_.rough) {
      refine_piece(tx_, job_, piece_);
      return {.took_long = true};
    }
    const Block& block = piece_.block;
    if (const auto halves = split_off_step(job_, block, session_.speed)) return split(*halves);

    const Capacity capacity{session_.speed, unit_time()};
    const Head shape = choose_head(task_of(block), capacity);
    auto [head, tail] = split_after(block, Cut::kExponents, shape.last_exponent);
    if (!head || !shape.cut) return split({std::move(head), std::move(tail)});
    if (waits_for_lower_level(*head)) return {.blocked = true};

    if (job_.spec.uses_ledger()) {
      const std::vector<Block> gaps = unsettled(tx_.db, job_, *head);
      if (gaps != std::vector{*head}) {
        // The ledger has grown here since the piece was made, and likely among its other exponents
        // too.
        if (tail) add_rough_piece(tx_, job_, *tail, piece_.failures);
        return replace(gaps);
      }
    }
    keep(std::move(tail));
    auto wanted = without_factored(tx_.db, job_, *head);
    if (!wanted) return replace({});
    Task task = task_of(block);
    task.block = std::move(*wanted);
    if (shape.cut == Cut::kRange) {
      const Route route = choose_route(tx_, job_, session_, capacity, task.block);
      keep(split_after(task.block, Cut::kRange, route.block.range.span.last).tail);
      if (route.by_lattice) return cut_from_pass(route, capacity);
      task.block = route.block;
    }
    if (task.method == Method::kLattice) task.method = Method::kLadder;  // it has no classes
    return cut_linear_unit(std::move(task), *shape.cut, capacity);
  }

 private:
  [[nodiscard]] Task task_of(const Block& block) const {
    return {block, job_.spec.method_for(block), job_.spec.witness_bits.value_or(kNoWitnesses)};
  }

  // Leases the task or, along the range, its beginning. The ledger holds none of it, and no factor
  // has called any of it off. Until this is called, the piece's row is as it was.
  CutResult cut_linear_unit(Task task, Cut cut, const Capacity& capacity) {
    if (cut == Cut::kRange) {
      const u256 last = choose_range_last(task, capacity);
      keep(split_after(task.block, Cut::kRange, last).tail);
      task.block.range.span.last = last;
    }
    if (job_.spec.uses_ledger() && defer_to_other_job(task.block)) return replace({});
    replace({});
    return {lease(std::move(task), cut)};
  }

  CutResult split(const Halves& halves) {
    remove_piece(tx_, piece_.id);
    if (halves.head) add_piece(tx_, job_, *halves.head, piece_.failures);
    if (!halves.tail) return {};
    if (halves.tail->range == piece_.block.range) {
      add_piece(tx_, job_, *halves.tail, piece_.failures);
    } else {
      add_joined_piece(tx_, job_, *halves.tail, piece_.failures);
    }
    return {};
  }

  // The device time to cut the unit to. If the device still holds a unit of another job, that may
  // be the job's last, and its audit would wait behind this unit. So this one is short, but
  // outlasts the 2 s that a worker fetches ahead.
  Seconds unit_time() {
    constexpr Seconds kFirstUnitOfTurn{4};
    const bool turns = tx_.db.exists(
        "SELECT 1 FROM lease WHERE session_id = ? AND job_id <> ? AND audit_id IS NULL",
        session_.id, job_.id);
    // A job that comes first may only be waiting for a lease of its own, as a campaign does between
    // its levels. The device should be free again soon after that.
    const bool fills_in = tx_.db.exists(
        "SELECT 1 FROM lease CROSS JOIN job ON job.id = lease.job_id "
        "WHERE (priority > ?1 OR (priority = ?1 AND job.id < ?2)) AND after_factor <> 0 "
        "AND EXISTS (SELECT 1 FROM piece WHERE job_id = job.id AND state = ?3)",
        job_.priority, job_.id, PieceState::kReady);
    return turns || fills_in ? std::min(tx_.settings.unit, kFirstUnitOfTurn) : tx_.settings.unit;
  }

  CutResult cut_from_pass(const Route& route, const Capacity& capacity) {
    const bool deferred = !route.pass && job_.spec.uses_ledger() && defer_to_other_job(route.block);
    replace({});
    if (deferred) return {};
    return {lease_from_pass(tx_, job_, session_, capacity, route, piece_.failures)};
  }

  void keep(std::optional<Block> block) {
    if (block) kept_.push_back(std::move(*block));
  }

  // Removes the piece, and queues these blocks and those passed to keep() in its place.
  CutResult replace(const std::vector<Block>& blocks) {
    remove_piece(tx_, piece_.id);
    for (const Block& block : blocks) add_piece(tx_, job_, block, piece_.failures);
    for (const Block& block : kept_) add_piece(tx_, job_, block, piece_.failures);
    return {};
  }

  // Whether the job has leased a lower level of these exponents. The factors found there will end
  // many of them, so this level waits.
  bool waits_for_lower_level(const Block& head) {
    return job_.spec.ends_after_factor() &&
           tx_.db.exists(
               "SELECT 1 FROM lease WHERE job_id = ? AND audit_id IS NULL AND cut = ? "
               "AND exponent_last >= ? AND exponent_first <= ? AND range_last < ?",
               job_.id, Cut::kExponents, head.exponents.span, head.range.span.first);
  }

  // If another job's lease is searching part of the unit, that part waits for it.
  bool defer_to_other_job(const Block& unit) {
    for (const Lease& other :
         find_leases(tx_.db,
                     "SELECT id FROM lease WHERE (job_id < ?1 OR job_id > ?1) AND audit_id IS NULL "
                     "AND pass_id IS NULL AND exponent_last >= ? AND exponent_first <= ? "
                     "AND (axis <> ? OR (range_last >= ? AND range_first <= ?))",
                     job_.id, unit.exponents.span, unit.range.axis, unit.range.span)) {
      const auto theirs = other.wanted_block();
      const auto common = theirs ? overlap(unit, *theirs) : std::nullopt;
      if (!theirs || !common) continue;
      add_piece(tx_, job_, *common, piece_.failures, other.id);
      std::ranges::move(subtract(unit, *theirs), std::back_inserter(kept_));
      return true;
    }
    return false;
  }

  Lease lease(Task task, Cut cut) {
    if (!job_.spec.witness_bits) {
      task.witness_bits = choose_witness_bits(task.block, tx_.settings.unit_witnesses);
    }
    Lease lease = new_lease(tx_, session_, job_.id, std::move(task), cut);
    lease.failures = piece_.failures;
    return lease;
  }

  Transaction& tx_;
  const Job& job_;
  const Session& session_;
  Piece piece_;
  std::vector<Block> kept_;
};

}  // namespace

CutResult cut_unit(Transaction& tx, const Job& job, const Session& session) {
  // A piece on which this device has failed is left to others, if any are online. So is one that
  // has joined a pass, if this device lacks the lattice.
  auto piece = next_piece(tx, job.id, [&](const Piece& candidate) {
    const Method method =
        candidate.pass ? Method::kLattice : job.spec.method.value_or(job.usual_method);
    const Abilities needed = abilities_for(candidate.block, method);
    if (!session.abilities.knows(method)) return online_speed(tx, needed) == 0;
    const std::vector<u64>& failed = candidate.failures.devices;
    return !std::ranges::binary_search(failed, static_cast<u64>(session.device)) ||
           !other_device_online(tx, failed, 0, needed);
  });
  if (!piece) return {.blocked = true};
  return Cutting(tx, job, session, std::move(*piece)).run();
}

}  // namespace bydiv
