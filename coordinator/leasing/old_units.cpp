#include "coordinator/leasing/old_units.h"

#include <algorithm>
#include <optional>

#include "common/cost.h"
#include "common/verifier.h"
#include "coordinator/leasing/units.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

constexpr i64 kUnitsMergedAtOnce = 128;  // a millisecond or two each

// A merged unit keeps from half as many witnesses to this many.
constexpr size_t kMostKeptWitnesses = 512;

// `verify` holds a unit's exponents and factors in memory.
constexpr double kMostMergedExponents = 1 << 22;
constexpr i64 kMostMergedFactors = 1 << 20;

// Whether no quarantine would take the unit back: its device has passed a checkpoint since.
bool is_cleared(Connection& db, const Unit& unit) {
  return unit.device == kSeveralDevices ||
         db.exists("SELECT 1 FROM device WHERE id = ? AND good_unit >= ?", unit.device, unit.id);
}

// Keeps only the witnesses of a stricter level. The unit still has every witness of that level, so
// they remain evidence.
void thin_witnesses(Unit& unit, int kept_bits) {
  if (kept_bits == unit.kept_bits) return;
  unit.kept_bits = kept_bits;
  std::erase_if(unit.kept, [&](const Hit& witness) {
    return check_witness(unit.task.block, witness, kept_bits) != Verdict::kValid;
  });
}

// The merged unit has the later id of the two, so a quarantine that doubts either takes back both.
std::optional<Unit> merged_unit(Connection& db, Unit a, Unit b) {
  // A new seal must not hide that an old one was broken.
  const auto is_plain = [](const Unit& unit) {
    return !unit.task.block.classes && unit.seal == seal_of(unit);
  };
  if (!is_plain(a) || !is_plain(b) ||
      (a.kept_bits == kNoWitnesses) != (b.kept_bits == kNoWitnesses) ||
      a.factor_count + b.factor_count > kMostMergedFactors ||
      (a.device != b.device && !(is_cleared(db, a) && is_cleared(db, b)))) {
    return std::nullopt;
  }
  auto block = merge(a.task.block, b.task.block);
  if (!block || exponent_count(*block) > kMostMergedExponents) return std::nullopt;

  for (int bits = std::max(a.kept_bits, b.kept_bits); bits <= kNoWitnesses; ++bits) {
    thin_witnesses(a, bits);
    thin_witnesses(b, bits);
    if (a.kept.size() + b.kept.size() <= kMostKeptWitnesses) break;
  }
  a.id = std::max(a.id, b.id);
  if (a.device != b.device) a.device = kSeveralDevices;
  if (a.task.method != b.task.method) a.task.method = Method::kLadder;
  a.task.block = std::move(*block);
  a.task.witness_bits = std::max(a.task.witness_bits, b.task.witness_bits);
  a.witness_count += b.witness_count;
  a.factor_count += b.factor_count;
  a.kept = unite({{}, a.kept}, {{}, b.kept}).witnesses;
  return a;
}

// Merges the unit with the job's aged unit just before it or just after it. Returns whether it
// could.
bool merge_with_neighbour(Connection& db, Unit& unit) {
  for (const char* const sql :
       {"SELECT id FROM unit WHERE aged AND job_id = ? AND (exponent_first, range_first) < (?, ?) "
        "ORDER BY exponent_first DESC, range_first DESC LIMIT 1",
        "SELECT id FROM unit WHERE aged AND job_id = ? AND (exponent_first, range_first) > (?, ?) "
        "ORDER BY exponent_first, range_first LIMIT 1"}) {
    const Block& block = unit.task.block;
    const auto other =
        db.find<i64>(sql, unit.job, block.exponents.span.first, block.range.span.first);
    auto both = other ? merged_unit(db, unit, load_unit(db, *other)) : std::nullopt;
    if (!other || !both) continue;
    const Seconds finished_at =
        db.find<Seconds>("SELECT max(finished_at) FROM unit WHERE id IN (?, ?)", unit.id, *other)
            .value();
    db.run("DELETE FROM unit WHERE id IN (?, ?)", unit.id, *other);
    db.run("UPDATE unit SET id = ? WHERE id = ?", both->id, insert_unit(db, *both, finished_at));
    unit = load_unit(db, both->id);
    return true;
  }
  return false;
}

}  // namespace

MergedUnits merge_old_units(Connection& db, Seconds before) {
  MergedUnits merged;
  for (const i64 id :
       db.column<i64>("SELECT id FROM unit WHERE NOT aged AND finished_at < ? "
                      "AND id NOT IN (SELECT unit_id FROM audit) ORDER BY finished_at LIMIT ?",
                      before, kUnitsMergedAtOnce)) {
    Unit unit = load_unit(db, id);
    while (merge_with_neighbour(db, unit)) ++merged.rows_saved;
    db.run("UPDATE unit SET aged = 1 WHERE id = ?", unit.id);
    ++merged.units;
  }
  return merged;
}

}  // namespace bydiv
