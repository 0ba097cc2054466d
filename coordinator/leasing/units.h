// Finished units: who searched what, and the evidence kept for it.
#pragma once

#include <string>
#include <vector>

#include "common/block.h"
#include "coordinator/store/sql.h"

namespace bydiv {

struct Unit {
  i64 id = 0;
  i64 device = 0;
  i64 job = 0;
  Task task;
  Cut cut = Cut::kRange;
  i64 witness_count = 0;
  i64 factor_count = 0;
  // Every witness at the stricter level kept_bits: a sample that the worker cannot choose.
  int kept_bits = kNoWitnesses;
  std::vector<Hit> kept;
  std::string seal;
  std::optional<i64> pass = {};  // of a lattice unit, whose block then has classes
};

// The level of the witnesses that a unit keeps: some dozens, and enough for a proof in all the
// units of a job of this size.
[[nodiscard]] int choose_kept_bits(const Task& task, double k_of_job);

// A hash of what the unit claims. It shows edits, not forgery.
[[nodiscard]] std::string seal_of(const Unit& unit);

// Seals and stores the unit, and returns its id. Ids ascend.
i64 insert_unit(Connection& db, const Unit& unit, Seconds finished_at);

[[nodiscard]] Unit load_unit(Connection& db, i64 id);

}  // namespace bydiv
