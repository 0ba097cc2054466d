#include "coordinator/jobs/pieces.h"

#include <iterator>
#include <utility>

#include "coordinator/jobs/estimates.h"
#include "coordinator/jobs/level_order.h"
#include "coordinator/jobs/remaining_work.h"
#include "coordinator/ledger/ledger.h"
#include "coordinator/ledger/windows.h"

namespace bydiv {
namespace {

Piece read_piece(Query& query) {
  Piece piece;
  query.read(piece.id, piece.failures.count, piece.failures.devices, piece.failures.last_error,
             piece.pass, piece.rough, piece.block);
  return piece;
}

void insert_piece(Transaction& tx, const Job& job, const Block& block, const Failures& failures,
                  std::optional<i64> waits_for, bool rough) {
  const PieceState state = failures.too_many() ? PieceState::kSetAside
                           : waits_for         ? PieceState::kWaiting
                                               : PieceState::kReady;
  const auto [amount, turn] = estimate_piece(tx.db, job, block, rough);
  tx.db.run(
      "INSERT INTO piece (job_id, state, waits_for, level, cost, k, ghz_days, failures, failed_by, "
      "last_error, rough, {block}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {block?})",
      job.id, state, waits_for, turn, amount.cost, amount.k, amount.ghz_days, failures.count,
      failures.devices, failures.last_error, rough, block);
}

void add_surveyed(Transaction& tx, const Job& job, const Block& window, const Failures& failures) {
  // A longer piece keeps its factored exponents until units are cut from it.
  constexpr double kMostTrimmedExponents = 4096;
  Sorted sorted = survey(tx.db, job, window);
  for (const Block& empty : sorted.impossible) add_coverage(tx.db, empty, Source::kSearched);
  for (Block& gap : sorted.possible) {
    const auto wanted = exponent_count(gap) <= kMostTrimmedExponents
                            ? without_factored(tx.db, job, gap)
                            : std::optional(std::move(gap));
    if (wanted) add_piece(tx, job, *wanted, failures);
  }
}

}  // namespace

void add_piece(Transaction& tx, const Job& job, const Block& block, const Failures& failures,
               std::optional<i64> waits_for) {
  insert_piece(tx, job, block, failures, waits_for, false);
}

void add_rough_piece(Transaction& tx, const Job& job, const Block& block,
                     const Failures& failures) {
  insert_piece(tx, job, block, failures, std::nullopt, true);
}

void add_joined_piece(Transaction& tx, const Job& job, Block block, const Failures& failures) {
  constexpr double kMostJoinedExponents = 1 << 18;
  const auto is_short = [](const Block& part) {
    return exponent_count(part) <= kMostJoinedExponents;
  };
  if (failures.count == 0 && !is_single(block) && is_short(block)) {
    const int turn = turn_of(job.spec, block);
    for (const i64 id : tx.db.column<i64>(
             "SELECT id FROM piece WHERE job_id = ? AND state = ? AND level BETWEEN ? AND ? "
             "AND range_first = ? AND range_last = ? AND exponent_last >= ? AND "
             "exponent_first <= ? AND failures = 0 AND NOT rough",
             job.id, PieceState::kReady, turn - 1, turn + 1, block.range.span,
             block.exponents.span)) {
      const Block other = tx.db.find<Block>("SELECT {block} FROM piece WHERE id = ?", id).value();
      if (!is_short(other) || !is_short(block)) continue;
      std::vector<u64> both;
      std::ranges::set_union(list_exponents(block), list_exponents(other),
                             std::back_inserter(both));
      block.exponents = Exponents::list(std::move(both));
      remove_piece(tx, id);
    }
  }
  add_piece(tx, job, block, failures);
}

void remove_piece(Transaction& tx, i64 id) { tx.db.run("DELETE FROM piece WHERE id = ?", id); }

void enqueue(Transaction& tx, const Job& job, const Block& block) {
  constexpr WindowSize kSurveyedAtOnce{1 << 14};
  if (split_off_window(tx.db, block, kSurveyedAtOnce).tail) {
    add_rough_piece(tx, job, block, {});
  } else {
    add_surveyed(tx, job, block, {});
  }
  tx.work_changed = true;
}

void refine_piece(Transaction& tx, const Job& job, const Piece& piece) {
  remove_piece(tx, piece.id);
  const auto [window, rest] = split_off_window(tx.db, piece.block);
  if (rest && job.spec.ends_after_factor()) {
    // The most promising exponents may lie anywhere, and halving finds them in a few steps.
    for (const Block& half : halves_of(piece.block)) add_rough_piece(tx, job, half, piece.failures);
    return;
  }
  add_surveyed(tx, job, window.value(), piece.failures);
  if (rest) add_rough_piece(tx, job, *rest, piece.failures);
}

void refine_some_pieces(Transaction& tx) {
  constexpr int kSteps = 4;  // each takes up to a tenth of a second
  for (int step = 0; step < kSteps; ++step) {
    std::optional<std::pair<Piece, i64>> next;
    if (Query query = tx.db.query(
            "SELECT id, failures, failed_by, last_error, pass_id, rough, {block}, job_id FROM "
            "piece "
            "INDEXED BY piece_by_roughness WHERE rough AND state = ? AND (? OR job_id IN own_job) "
            "AND (SELECT state FROM job WHERE job.id = job_id) = ? ORDER BY job_id, level LIMIT 1",
            PieceState::kReady, tx.every_job, JobState::kActive);
        query.next()) {
      next.emplace(read_piece(query), 0);
      query.read(next->second);
    }
    if (!next) return;
    refine_piece(tx, load_job(tx.db, next->second), next->first);
    update_job_state(tx, next->second);
    tx.work_changed = true;
  }
}

std::optional<Piece> next_piece(Transaction& tx, i64 job,
                                const std::function<bool(const Piece&)>& suits) {
  Query query = tx.db.query(
      "SELECT id, failures, failed_by, last_error, pass_id, rough, {block} FROM piece "
      "WHERE job_id = ? AND state = ? ORDER BY level, exponent_first, range_first",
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
  for (Query query = tx.db.query(
           "SELECT id, failures, failed_by, last_error, pass_id, rough, {block} FROM piece "
           "WHERE job_id = ? AND exponent_first BETWEEN ? AND ? AND exponent_first = exponent_last",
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
