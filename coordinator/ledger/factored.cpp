#include "coordinator/ledger/factored.h"

#include "coordinator/ledger/clusters.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {

void for_each_factor_cluster(Connection& db, const Exponents& exponents,
                             const std::function<bool(Interval<u64>)>& scan) {
  const auto next_key = [&](u64 from) {
    return db.find<u64>("SELECT min(exponent) FROM factor WHERE exponent >= ?", from);
  };
  for_each_cluster(exponents, 0, next_key, scan);
}

void for_each_factor_length(Connection& db, const Block& block, const FactorOrigin& origin,
                            const std::function<void(u64, int)>& visit) {
  const Exponents& exponents = block.exponents;
  for_each_factor_cluster(db, exponents, [&](Interval<u64> cluster) {
    Query rows = db.query(
        "SELECT exponent, bits FROM factor WHERE exponent BETWEEN ? AND ? AND form BETWEEN ? AND ? "
        "AND (batch_id <= ? OR (?6 NOT NULL AND "
        "(SELECT job_id FROM batch WHERE id = batch_id) IS NOT ?6)) ORDER BY exponent",
        cluster, stored_forms(block.form), origin.last_batch, origin.unless_job);
    while (rows.next()) {
      const auto exponent = rows.get<u64>();
      if (selects(exponents, exponent)) visit(exponent, rows.get<int>());
    }
    return true;
  });
}

std::vector<u64> factored_exponents(Connection& db, const Block& block,
                                    const FactorOrigin& origin) {
  std::vector<u64> factored;
  for_each_factor_length(db, block, origin, [&](u64 exponent, int /*bits*/) {
    if (factored.empty() || factored.back() != exponent) factored.push_back(exponent);
  });
  return factored;
}

}  // namespace bydiv
