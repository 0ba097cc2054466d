// The table of known factors. A factor is never removed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/block.h"
#include "coordinator/store/sql.h"

namespace bydiv {

struct Provenance {
  Seconds found_at{};
  std::string worker;
  std::optional<i64> job = {};
  bool prime_exponents = false;  // known to the caller; otherwise each is tested
  Form form = {};
};

// The values of the table's `form` column that belong to a form, for "form BETWEEN ? AND ?". For
// kComposite they include those of prime exponents.
[[nodiscard]] inline Interval<Form> stored_forms(Form form) { return {form.family(), form}; }

// Stores factors that check_factor() has passed, as one batch, and returns how many were new.
// Ascending order is fastest.
i64 insert_factors(Connection& db, std::span<const Hit> factors, const Provenance& provenance);

// The last step of insert_factors(), for a caller that has added `count` rows itself.
void record_batch(Connection& db, i64 batch, Interval<u64> exponents, i64 count,
                  const Provenance& provenance);

// Batches are numbered upwards from 1; 0 if there is none yet.
[[nodiscard]] i64 last_batch(Connection& db);

// Narrows a scan of the factors in a block.
struct FactorFilter {
  Hit after = {};
  Interval<i64> batches = {0, INT64_MAX};
  size_t limit = SIZE_MAX;
};

// The known factors in the block, ascending. Time follows the factors near its exponents.
[[nodiscard]] std::vector<Hit> factors_in(Connection& db, const Block& block,
                                          const FactorFilter& filter = {});

// Whether the block holds a hit that is known to have an exponent of the block's kind and, if that
// is prime, the form 2kp + 1. Unlike in_block(), it tests no primality.
[[nodiscard]] bool holds(const Block& block, const Hit& hit);

// findings_in() keeps the hits that the block holds(). unite() merges two sets of ascending
// findings, without repeats.
[[nodiscard]] Findings findings_in(const Block& block, const Findings& findings);
[[nodiscard]] Findings unite(const Findings& a, const Findings& b);

}  // namespace bydiv
