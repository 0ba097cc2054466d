#include "coordinator/ledger/factors.h"

#include <iterator>

#include "common/lattice.h"
#include "common/math/primality.h"
#include "coordinator/ledger/factored.h"

namespace bydiv {
namespace {

// One statement for many rows saves most of the time of an insert.
constexpr size_t kRowsPerInsert = 64;

std::string insert_sql(size_t rows) {
  std::string sql = "INSERT OR IGNORE INTO factor VALUES (?, ?, ?, ?, ?, ?)";
  for (size_t row = 1; row < rows; ++row) sql += ", (?, ?, ?, ?, ?, ?)";
  return sql;
}

}  // namespace

i64 insert_factors(Connection& db, std::span<const Hit> factors, const Provenance& provenance) {
  if (factors.empty()) return 0;
  static const std::string one_row = insert_sql(1);
  static const std::string many_rows = insert_sql(kRowsPerInsert);
  const i64 batch = last_batch(db) + 1;
  const Form family = provenance.form.family();
  i64 added = 0;
  for (std::span<const Hit> rest = factors; !rest.empty();) {
    const size_t rows = rest.size() >= kRowsPerInsert ? kRowsPerInsert : 1;
    Query insert = db.query(rows == 1 ? one_row : many_rows);
    for (const Hit& hit : rest.first(rows)) {
      const bool composite =
          family == Form::kMersenne && !provenance.prime_exponents && !is_prime(hit.exponent);
      insert.bind(hit.exponent, hit.divisor, family.k_of(hit.divisor, hit.exponent),
                  bit_length(hit.divisor), composite ? Form::kComposite : family, batch);
    }
    insert.next();
    added += db.changes();
    rest = rest.subspan(rows);
  }
  if (added == 0) return 0;
  for (const Hit& hit : family == Form::kFermat ? factors : std::span<const Hit>()) {
    db.run("INSERT OR IGNORE INTO fermat_index VALUES (?, ?)", hit.divisor,
           family.shown_exponent(hit.divisor, hit.exponent));
  }
  const auto [lowest, highest] = std::ranges::minmax(factors);
  record_batch(db, batch, {lowest.exponent, highest.exponent}, added, provenance);
  return added;
}

void record_batch(Connection& db, i64 batch, Interval<u64> exponents, i64 count,
                  const Provenance& provenance) {
  db.run("INSERT INTO batch VALUES (?, ?, ?, ?, ?, ?, ?, ?)", batch, provenance.found_at,
         provenance.worker, provenance.job, exponents, count, provenance.form.family());
  db.run("UPDATE job SET factor_count = factor_count + ? WHERE id = ?", count, provenance.job);
}

i64 last_batch(Connection& db) { return db.find<i64>("SELECT max(id) FROM batch").value_or(0); }

std::vector<Hit> factors_in(Connection& db, const Block& block, const FactorFilter& filter) {
  const Hit after = std::max(filter.after, Hit{block.exponents.span.first, 0});
  std::vector<Hit> factors;
  const Interval<u256> divisors = divisor_hull(block);
  for_each_factor_cluster(db, block.exponents, [&](Interval<u64> cluster) {
    if (cluster.last < after.exponent) return true;
    const Hit from = std::max(after, Hit{cluster.first, 0});
    Query query = db.query(
        "SELECT exponent, divisor FROM factor WHERE (exponent, divisor) > (?, ?) AND exponent <= ? "
        "AND +divisor BETWEEN ? AND ? AND batch_id BETWEEN ? AND ? AND form BETWEEN ? AND ? "
        "ORDER BY exponent, divisor",
        from.exponent, from.divisor, cluster.last, divisors, filter.batches,
        stored_forms(block.form));
    while (factors.size() < filter.limit && query.next()) {
      Hit hit;
      query.read(hit.exponent, hit.divisor);
      if (holds(block, hit)) factors.push_back(hit);
    }
    return factors.size() < filter.limit;
  });
  return factors;
}

bool holds(const Block& block, const Hit& hit) {
  const Exponents& exponents = block.exponents;
  return exponents.span.contains(hit.exponent) &&
         block.range.span.contains(position_of(block, hit)) &&
         std::ranges::binary_search(exponents.listed, hit.exponent) ==
             (exponents.selection == Exponents::Selection::kOnlyListed) &&
         in_classes(block, hit);
}

Findings findings_in(const Block& block, const Findings& findings) {
  Findings inside;
  for (const auto list : {&Findings::factors, &Findings::witnesses}) {
    std::ranges::copy_if(findings.*list, std::back_inserter(inside.*list),
                         [&](const Hit& hit) { return holds(block, hit); });
  }
  return inside;
}

Findings unite(const Findings& a, const Findings& b) {
  Findings both;
  for (const auto list : {&Findings::factors, &Findings::witnesses}) {
    std::ranges::set_union(a.*list, b.*list, std::back_inserter(both.*list));
  }
  return both;
}

}  // namespace bydiv
