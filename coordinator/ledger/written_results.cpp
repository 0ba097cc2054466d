#include "coordinator/ledger/written_results.h"

namespace bydiv {

void record_written(Connection& db, Seconds now, const Block& block,
                    const std::string& destination) {
  db.run("REPLACE INTO written_result (written_at, destination, {block}) VALUES (?, ?, {block?})",
         now, destination, block);
}

std::vector<WrittenResult> written_near(Connection& db, const Block& block) {
  std::vector<WrittenResult> results;
  // Each half has an index: those that start in the span, and the wide ones that start before it.
  Query query = db.query(
      "SELECT destination, written_at, {block} FROM written_result WHERE form = ?3 AND id IN "
      "(SELECT id FROM written_result WHERE exponent_first BETWEEN ?1 AND ?2 UNION "
      "SELECT id FROM written_result WHERE exponent_first < exponent_last AND exponent_last >= ?1 "
      "AND +exponent_first < ?1)",
      block.exponents.span, block.form);
  while (query.next()) {
    WrittenResult& result = results.emplace_back();
    query.read(result.destination, result.written_at, result.block);
  }
  return results;
}

}  // namespace bydiv
