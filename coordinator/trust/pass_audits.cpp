#include "coordinator/trust/pass_audits.h"

#include <fmt/format.h>

#include <map>

#include "common/lattice.h"
#include "common/verifier.h"
#include "coordinator/jobs/passes.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/trust/quarantine.h"

namespace bydiv {
namespace {

struct Searcher {
  i64 unit = 0;
  i64 device = 0;
};

// The unit that searched a position, unless an earlier audit has cleared it and its hits are gone.
std::optional<Searcher> unaudited_searcher(Connection& db, i64 pass, const u256& position) {
  Query query = db.query(
      "SELECT id, device_id, id > (SELECT audited_unit FROM pass WHERE id = ?1) FROM unit "
      "WHERE pass_id = ?1 AND class_first <= ? ORDER BY class_first DESC LIMIT 1",
      pass, position);
  Searcher searcher;
  bool unaudited = false;
  if (query.next()) query.read(searcher.unit, searcher.device, unaudited);
  return unaudited ? std::optional(searcher) : std::nullopt;
}

// What the pass reported in the task's window, at the task's witness level.
Findings findings_of_pass(Connection& db, i64 pass, const Task& task) {
  Findings findings;
  for (Query query = db.query("SELECT divisor, is_factor FROM pass_hit WHERE pass_id = ? "
                              "AND divisor BETWEEN ? AND ? ORDER BY divisor",
                              pass, divisor_hull(task.block));
       query.next();) {
    const Hit hit{task.block.exponents.span.first, query.get<u256>()};
    if (query.get<bool>()) {
      findings.factors.push_back(hit);
    } else if (check_witness(task.block, hit, task.witness_bits) == Verdict::kValid) {
      findings.witnesses.push_back(hit);
    }
  }
  return findings;
}

std::string missed_in_audit(const Hit& hit, Form form) {
  return fmt::format(
      "an audit of a lattice pass showed that it missed the factor or witness {} of {}",
      hit.divisor, form.name(hit.exponent));
}

}  // namespace

std::vector<Task> pass_audit_tasks(Connection& db, i64 pass, double unit_cost) {
  // Each unit has a level of its own. All of them have reported the witnesses of the strictest.
  const int level =
      db.find<int>("SELECT max(witness_bits) FROM unit WHERE pass_id = ?", pass).value();
  const Pass audited = load_pass(db, pass);
  std::vector<Task> tasks;
  for (const Interval<u256>& window : audited.windows) {
    for (std::optional<Block> rest = piece(audited.block, Cut::kRange, window); rest;) {
      const u256 first = rest->range.span.first;
      const double least = cost(piece(*rest, Cut::kRange, {first, first}), Method::kLadder);
      auto [head, tail] = split_after(*rest, Cut::kRange,
                                      prefix_last({*rest, Method::kLadder, level}, Cut::kRange,
                                                  {std::max(unit_cost, 2 * least)}));
      tasks.push_back({head.value(), Method::kLadder, level});
      rest = std::move(tail);
    }
  }
  return tasks;
}

bool judge_pass_audit(Transaction& tx, i64 pass, const Lease& lease) {
  const Block whole = load_pass(tx.db, pass).block;
  const Findings by_pass = findings_of_pass(tx.db, pass, lease.task);
  const Findings& by_ladder = lease.slice_findings;

  struct Miss {
    Hit hit;
    std::optional<i64> unit;
  };
  std::map<i64, Miss> misses;  // by device, in its earliest unit
  std::map<i64, size_t> confirmed;
  for (const auto list : {&Findings::factors, &Findings::witnesses}) {
    for (const Hit& hit : by_ladder.*list) {
      const auto position = position_in_pass(whole, hit);  // nothing if it fails the power test
      const auto searcher = position ? unaudited_searcher(tx.db, pass, *position) : std::nullopt;
      if (!searcher) continue;
      if (std::ranges::binary_search(by_pass.*list, hit)) {
        ++confirmed[searcher->device];
      } else if (Miss& miss = misses[searcher->device]; !miss.unit || searcher->unit < *miss.unit) {
        miss = {hit, searcher->unit};
      }
    }
    for (const Hit& hit : by_pass.*list) {
      if (!std::ranges::binary_search(by_ladder.*list, hit))
        misses.insert({lease.device, {hit, {}}});
    }
  }
  for (const auto& [device, miss] : misses) {
    quarantine(tx, device, missed_in_audit(miss.hit, whole.form), miss.unit);
  }
  if (!misses.empty()) return false;
  for (const auto& [device, count] : confirmed) weigh_audit(tx, device, count);
  return true;
}

void close_pass_audits(Transaction& tx, i64 pass) {
  tx.db.run(
      "UPDATE pass SET audited_unit = (SELECT max(id) FROM unit WHERE pass_id = ?1) WHERE id = ?1",
      pass);
  tx.db.run("DELETE FROM pass_hit WHERE pass_id = ?", pass);
}

}  // namespace bydiv
