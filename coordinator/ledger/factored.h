// Which exponents have a known factor. Factors of any size count, even those that no search
// reaches. Each function looks at a block's exponents and form, and not at its range.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/block.h"
#include "coordinator/store/sql.h"

namespace bydiv {

// The factors that count: those of the batches up to `last_batch` and, if `unless_job` is given,
// every later one that this job has not found itself.
struct FactorOrigin {
  i64 last_batch = INT64_MAX;
  std::optional<i64> unless_job = {};
};

// Calls visit(exponent, bits) for each factor, ascending by exponent. `bits` is the factor's
// length.
void for_each_factor_length(Connection& db, const Block& block, const FactorOrigin& origin,
                            const std::function<void(u64, int)>& visit);

// The block's exponents that have a factor: ascending, each once.
[[nodiscard]] std::vector<u64> factored_exponents(Connection& db, const Block& block,
                                                  const FactorOrigin& origin = {});

// Calls scan(exponents), until it returns false, with ascending intervals that hold all the rows of
// the table `factor` that belong to these exponents, and few others.
void for_each_factor_cluster(Connection& db, const Exponents& exponents,
                             const std::function<bool(Interval<u64>)>& scan);

}  // namespace bydiv
