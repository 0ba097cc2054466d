#include "coordinator/jobs/pieces.h"

#include "coordinator/jobs/remaining_work.h"
#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace {

Piece read_piece(Query& query) {
  Piece piece;
  query.read(piece.id, piece.failures.count, piece.failures.devices, piece.failures.last_error,
             piece.pass, piece.block);
  return piece;
}

}  // namespace

void add_piece(Transaction& tx, const Job& job, const Block& block, const Failures& failures,
               std::optional<i64> waits_for) {
  const PieceState state = failures.too_many() ? PieceState::kSetAside
                           : waits_for         ? PieceState::kWaiting
                                               : PieceState::kReady;
  // A factor at a low level spares all the deeper ones, so such a job goes level by level.
  const int level = job.spec.ends_after_factor() ? bit_length(block.range.span.first) : 0;
  const Amount amount = amount_of(block, job.spec.method_for(block));
  tx.db.run(
      "INSERT INTO piece (job_id, state, waits_for, level, cost, k, ghz_days, failures, failed_by, "
      "last_error, {block}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {block?})",
      job.id, state, waits_for, level, amount.cost, amount.k, amount.ghz_days, failures.count,
      failures.devices, failures.last_error, block);
}

void remove_piece(Transaction& tx, i64 id) { tx.db.run("DELETE FROM piece WHERE id = ?", id); }

Amount enqueue(Transaction& tx, const Job& job, const Block& block) {
  const Plan plan = plan_block(tx.db, job, block);
  for (const Block& empty : plan.impossible) add_coverage(tx.db, empty, Source::kSearched);
  for (const Block& wanted : plan.wanted) add_piece(tx, job, wanted);
  tx.work_changed = true;
  return plan.total;
}

std::optional<Piece> next_piece(Transaction& tx, i64 job,
                                const std::function<bool(const Piece&)>& suits) {
  Query query = tx.db.query(
      "SELECT id, failures, failed_by, last_error, pass_id, {block} FROM piece WHERE job_id = ? "
      "AND state = "
      "? "
      "ORDER BY level, exponent_first, range_first",
      job, PieceState::kReady);
  while (query.next()) {
    Piece piece = read_piece(query);
    if (suits(piece)) return piece;
  }
  return std::nullopt;
}

void release_pieces_waiting_for(Transaction& tx, i64 lease) {
  tx.db.run("UPDATE piece SET state = ?, waits_for = NULL WHERE waits_for = ?", PieceState::kReady,
            lease);
}

i64 retry_pieces(Transaction& tx, i64 job) {
  tx.db.run(
      "UPDATE piece SET failures = 0, failed_by = x'', last_error = '' "
      "WHERE job_id = ? AND failures > 0",
      job);
  tx.work_changed = true;
  return tx.db.run("UPDATE piece SET state = ? WHERE job_id = ? AND state = ?", PieceState::kReady,
                   job, PieceState::kSetAside);
}

void trim_pieces(Transaction& tx, const Job& job, const std::vector<Hit>& factors) {
  std::vector<Piece> pieces;
  for (Query query =
           tx.db.query("SELECT id, failures, failed_by, last_error, pass_id, {block} FROM piece "
                       "WHERE job_id = ? "
                       "AND exponent_first BETWEEN ? AND ? AND exponent_first = exponent_last",
                       job.id, factors.front().exponent, factors.back().exponent);
       query.next();) {
    Piece piece = read_piece(query);
    if (mentions(factors, piece.block.exponents.span.first)) pieces.push_back(std::move(piece));
  }
  for (const Piece& piece : pieces) {
    const auto wanted = without_factored(tx.db, job, piece.block);
    if (wanted == piece.block) continue;
    remove_piece(tx, piece.id);
    if (wanted) add_piece(tx, job, *wanted, piece.failures);
  }
}

}  // namespace bydiv
