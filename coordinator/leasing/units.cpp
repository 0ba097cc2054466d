#include "coordinator/leasing/units.h"

#include <fmt/format.h>

#include <cmath>

#include "common/cost.h"
#include "common/lattice.h"
#include "common/proof.h"

namespace bydiv {

int choose_kept_bits(const Task& task, double k_of_job) {
  constexpr double kFewestKept = 32;
  constexpr double kFewestKeptInJob = 1.25 * kProofWitnesses;
  // A proof takes the highest level of its units, so those of one pass all aim at the same.
  const Block whole = task.block.classes ? whole_pass(task.block) : task.block;
  const double share = std::min(1.0, k_count(whole) / std::max(k_of_job, 1.0));
  return std::max(task.witness_bits,
                  std::min(choose_witness_bits(task.block, kFewestKept),
                           choose_witness_bits(whole, share * kFewestKeptInJob)));
}

std::string seal_of(const Unit& unit) {
  constexpr size_t kSealDigits = 16;
  return sha256_hex(fmt::format("{} {} {} {} {} {} ", unit.device, unit.job, unit.task.witness_bits,
                                unit.witness_count, unit.factor_count, unit.kept_bits) +
                    identity_of(unit.task.block) + encode_findings({{}, unit.kept}).bytes)
      .substr(0, kSealDigits);
}

i64 insert_unit(Connection& db, const Unit& unit, Seconds finished_at) {
  db.run(
      "INSERT INTO unit (device_id, job_id, finished_at, cut, method, witness_bits, witness_count, "
      "factor_count, kept_bits, kept, seal, pass_id, class_first, class_last, {block}) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {block?})",
      unit.device, unit.job, finished_at, unit.cut, unit.task.method, unit.task.witness_bits,
      unit.witness_count, unit.factor_count, unit.kept_bits, Findings{{}, unit.kept}, seal_of(unit),
      unit.pass, unit.task.block.classes, unit.task.block);
  return db.last_inserted_id();
}

Unit load_unit(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT id, device_id, job_id, cut, method, witness_bits, witness_count, factor_count, "
      "kept_bits, kept, seal, pass_id, class_first, class_last, {block} FROM unit WHERE id = ?",
      id);
  if (!query.next()) throw std::runtime_error(fmt::format("unit {} is missing", id));
  Unit unit;
  Findings kept;
  query.read(unit.id, unit.device, unit.job, unit.cut, unit.task.method, unit.task.witness_bits,
             unit.witness_count, unit.factor_count, unit.kept_bits, kept, unit.seal, unit.pass,
             unit.task.block.classes, unit.task.block);
  unit.kept = std::move(kept.witnesses);
  return unit;
}

}  // namespace bydiv
