#include "coordinator/jobs/passes.h"

#include <fmt/format.h>

#include <cmath>

#include "common/lattice.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace {

std::optional<i64> sole_user(const Job& job) {
  return job.spec.uses_ledger() ? std::nullopt : std::optional(job.id);
}

// One window at each end of the span, and one that begins `offset` after the end of the first.
std::vector<Interval<u256>> windows_in(Interval<u256> span, const u256& width, const u256& offset) {
  if (width == 0) return {};
  if (3 * width > span.last - span.first) return {span};
  const u256 middle = std::min(span.first + width + offset, span.last + 1 - 2 * width);
  return {{span.first, span.first + width - 1},
          {middle, middle + width - 1},
          {span.last + 1 - width, span.last}};
}

double share_of_pass(const Block& part) {
  const double whole = k_count(whole_pass(part));
  return whole > 0 ? k_count(part) / whole : 0;
}

// Lowers each joined piece's amount of work to the share of the pass that is left.
void show_progress(Transaction& tx, const Pass& pass) {
  const double left = std::clamp(1 - pass.searched, 0.0, 1.0);
  for (const i64 piece : tx.db.column<i64>("SELECT id FROM piece WHERE pass_id = ?", pass.id)) {
    const Amount whole =
        amount_of(tx.db.find<Block>("SELECT {block} FROM piece WHERE id = ?", piece).value(),
                  Method::kLattice);
    tx.db.run("UPDATE piece SET cost = ?, k = ?, ghz_days = ? WHERE id = ?", whole.cost * left,
              whole.k * left, whole.ghz_days * left, piece);
  }
}

void add_searched_share(Transaction& tx, i64 pass, double share) {
  tx.db.run("UPDATE pass SET searched = searched + ? WHERE id = ?", share, pass);
  show_progress(tx, load_pass(tx.db, pass));
}

// A joined piece is ready while its pass has a gap, and waits while all the rest is leased.
void update_joined_pieces(Transaction& tx, i64 pass) {
  const bool has_gap = tx.db.exists("SELECT 1 FROM pass_gap WHERE pass_id = ?", pass);
  tx.db.run("UPDATE piece SET state = ? WHERE pass_id = ? AND state <> ?",
            has_gap ? PieceState::kReady : PieceState::kWaiting, pass, PieceState::kSetAside);
}

}  // namespace

Pass open_pass(Transaction& tx, const Job& job, const Block& block, double audited_share) {
  const Interval<u256> span = block.range.span;
  const u256 width = u256::from_double(std::ceil(span.size() * std::min(audited_share, 1.0) / 3));
  const double room = std::max(0.0, span.size() - 3 * static_cast<double>(width));
  tx.db.run(
      "INSERT INTO pass (only_job_id, window_width, window_offset, {block}) "
      "VALUES (?, ?, ?, {block?})",
      sole_user(job), width, u256::from_double(room * tx.random.fraction()), block);
  const i64 id = tx.db.last_inserted_id();
  for (const Strand strand : kStrands) {
    return_to_pass(tx, id, strand_positions(strand, block.exponents.span.first));
  }
  return load_pass(tx.db, id);
}

Pass load_pass(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT id, only_job_id, finished, searched, window_width, window_offset, {block} "
      "FROM pass WHERE id = ?",
      id);
  if (!query.next()) throw std::runtime_error(fmt::format("pass {} is missing", id));
  Pass pass;
  u256 width;
  u256 offset;
  query.read(pass.id, pass.only_job, pass.finished, pass.searched, width, offset, pass.block);
  pass.windows = windows_in(pass.block.range.span, width, offset);
  return pass;
}

std::vector<Pass> passes_meeting(Connection& db, const Job& job, const Block& block) {
  std::vector<Pass> passes;
  for (const i64 id :
       db.column<i64>("SELECT id FROM pass WHERE finished = 0 AND exponent_first = ? AND form = ? "
                      "AND only_job_id IS ?",
                      block.exponents.span.first, block.form, sole_user(job))) {
    Pass pass = load_pass(db, id);
    if (overlap(block, pass.block)) passes.push_back(std::move(pass));
  }
  return passes;
}

void join_pass(Transaction& tx, const Job& job, const Pass& pass, const Block& block,
               const Failures& failures) {
  add_piece(tx, job, block, failures);
  tx.db.run("UPDATE piece SET pass_id = ? WHERE id = ?", pass.id, tx.db.last_inserted_id());
  show_progress(tx, pass);
  update_joined_pieces(tx, pass.id);
}

std::optional<Block> first_gap(Connection& db, const Pass& pass) {
  const auto gap = db.find<Interval<u256>>(
      "SELECT class_first, class_last FROM pass_gap WHERE pass_id = ? ORDER BY class_first LIMIT 1",
      pass.id);
  return gap ? std::optional(piece(pass.block, Cut::kClasses, *gap)) : std::nullopt;
}

void take_from_gap(Transaction& tx, i64 pass, Interval<u256> positions) {
  tx.db.run("DELETE FROM pass_gap WHERE pass_id = ? AND class_first = ? AND class_last = ?", pass,
            positions);
  tx.db.run("UPDATE pass_gap SET class_first = ? WHERE pass_id = ? AND class_first = ?",
            positions.last + 1, pass, positions.first);
  update_joined_pieces(tx, pass);
}

void return_to_pass(Transaction& tx, i64 pass, Interval<u256> positions) {
  tx.db.run("INSERT INTO pass_gap VALUES (?, ?, ?)", pass, positions);
  update_joined_pieces(tx, pass);
  tx.work_changed = true;
}

void note_pass_failures(Transaction& tx, i64 pass, i64 job, const Failures& failures) {
  tx.db.run(
      "UPDATE piece SET failures = ?, failed_by = ?, last_error = ?, state = iif(?, ?, state) "
      "WHERE pass_id = ? AND job_id = ? AND state <> ?5",
      failures.count, failures.devices, failures.last_error, failures.too_many(),
      PieceState::kSetAside, pass, job);
}

void enter_pass_progress(Transaction& tx, i64 id, const Block& searched, const Findings& findings) {
  add_searched_share(tx, id, share_of_pass(searched));
  const Pass pass = load_pass(tx.db, id);
  for (const auto list : {&Findings::factors, &Findings::witnesses}) {
    for (const Hit& hit : findings.*list) {
      const u256 place = position_of(pass.block, hit);
      if (std::ranges::none_of(pass.windows,
                               [&](const auto& span) { return span.contains(place); })) {
        continue;
      }
      tx.db.run("INSERT OR IGNORE INTO pass_hit VALUES (?, ?, ?, ?)", id, hit.divisor,
                list == &Findings::factors, position_in_pass(pass.block, hit).value());
    }
  }
}

bool finish_pass_if_complete(Transaction& tx, i64 id, i64 own_job) {
  if (tx.db.exists("SELECT 1 FROM pass_gap WHERE pass_id = ?1 UNION ALL "
                   "SELECT 1 FROM lease WHERE pass_id = ?1",
                   id)) {
    return false;
  }
  const Pass pass = load_pass(tx.db, id);
  if (!tile_pass(unit_positions(tx.db, id), pass.block.exponents.span.first)) {
    throw std::runtime_error(fmt::format("pass {} has lost some of its classes", id));
  }
  tx.db.run("UPDATE pass SET finished = 1, searched = 1 WHERE id = ?", id);
  add_coverage(tx.db, pass.block, Source::kSearched);
  for (const i64 job :
       tx.db.column<i64>("DELETE FROM piece WHERE pass_id = ? RETURNING job_id", id)) {
    if (job != own_job) update_job_state(tx, job);
  }
  return true;
}

std::optional<Block> reopen_pass(Transaction& tx, i64 id, const Block& unit) {
  const Pass pass = load_pass(tx.db, id);
  tx.db.run("UPDATE pass SET finished = 0 WHERE id = ?", id);
  tx.db.run("DELETE FROM pass_hit WHERE pass_id = ? AND position BETWEEN ? AND ?", id,
            unit.classes.value());
  return_to_pass(tx, id, unit.classes.value());
  add_searched_share(tx, id, -share_of_pass(unit));
  return pass.finished ? std::optional(pass.block) : std::nullopt;
}

bool tile_pass(std::vector<Interval<u256>> spans, u64 exponent) {
  std::ranges::sort(spans, {}, &Interval<u256>::first);
  u256 next = 0;
  for (const Interval<u256>& span : spans) {
    if (span.first != next || span.last < span.first) return false;
    next = span.last + 1;
  }
  return next == pass_positions(exponent).last + 1;
}

std::vector<Interval<u256>> unit_positions(Connection& db, i64 pass) {
  return db.column<Interval<u256>>("SELECT class_first, class_last FROM unit WHERE pass_id = ?",
                                   pass);
}

}  // namespace bydiv
