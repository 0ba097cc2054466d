#include "cli/running/import_spool.h"

#include "common/math/big.h"
#include "common/wide_factor.h"
#include "coordinator/store/sql.h"

namespace bydiv {
namespace {

constexpr char kSpoolSchema[] = R"sql(
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32768;
CREATE TABLE factor (exponent, divisor);
CREATE TABLE wide_factor (exponent, divisor);
CREATE TABLE range (line, exponent, low, high, factors);
CREATE TABLE refusal (line, exponent, claim, reason);
BEGIN;
)sql";

template <class Item, class Read>
void visit_batches(Query rows, size_t most, const ImportSpool::Visit<Item>& visit,
                   const Read& read) {
  std::vector<Item> batch;
  while (rows.next()) {
    read(rows, batch.emplace_back());
    if (batch.size() < most) continue;
    visit(batch);
    batch.clear();
  }
  if (!batch.empty()) visit(batch);
}

}  // namespace

// SQLite keeps a database without a name in a file that no other process sees, and sorts on disk.
struct ImportSpool::Database {
  storage::Connection db{"", storage::Connection::Access::kReadWrite};
};

ImportSpool::ImportSpool() : database_(std::make_unique<Database>()) {
  database_->db.run_script(kSpoolSchema);
}

ImportSpool::~ImportSpool() = default;

void ImportSpool::add(const Claim& claim, const CheckedClaim& checked) {
  auto& db = database_->db;
  for (const mpz_class& factor : checked.factors) {
    if (fits_u128(factor)) {
      db.run("INSERT INTO factor VALUES (?, ?)", claim.exponent, from_big(factor));
    } else {
      db.run("INSERT INTO wide_factor VALUES (?, ?)", claim.exponent, factor.get_str());
    }
  }
  for (const Refusal& refusal : checked.refusals) add({claim.line, claim.exponent, refusal});
  if (!checked.range_stands) return;

  Findings listed;
  for (const auto* factors : {&checked.factors, &checked.earlier_factors}) {
    for (const mpz_class& factor : *factors) {
      if (fits_u128(factor)) listed.factors.push_back({claim.exponent, from_big(factor)});
    }
  }
  std::ranges::sort(listed.factors);
  db.run("INSERT INTO range VALUES (?, ?, ?, ?, ?)", claim.line, claim.exponent,
         claim.searched->low, claim.searched->high, listed);
}

void ImportSpool::add(const SpooledRefusal& refused) {
  database_->db.run("INSERT INTO refusal VALUES (?, ?, ?, ?)", refused.line, refused.exponent,
                    refused.refusal.claim, refused.refusal.reason);
}

void ImportSpool::visit_factors(size_t most, const Visit<Hit>& visit) {
  visit_batches(
      database_->db.query("SELECT exponent, divisor FROM factor GROUP BY 1, 2 ORDER BY 1, 2"), most,
      visit, [](Query& row, Hit& hit) { row.read(hit.exponent, hit.divisor); });
}

void ImportSpool::visit_wide_factors(size_t most, const Visit<WideFactor>& visit) {
  visit_batches(
      database_->db.query("SELECT exponent, divisor FROM wide_factor GROUP BY 1, 2 ORDER BY 1, 2"),
      most, visit, [](Query& row, WideFactor& wide) { row.read(wide.first, wide.second); });
}

void ImportSpool::visit_ranges(size_t most, const Visit<SpooledRange>& visit) {
  visit_batches(database_->db.query("SELECT * FROM range ORDER BY exponent, low, line"), most,
                visit, [](Query& row, SpooledRange& range) {
                  row.read(range.line, range.exponent, range.bits.low, range.bits.high);
                  range.factors = row.get<Findings>().factors;
                });
}

void ImportSpool::visit_refusals(const Visit<SpooledRefusal>& visit) {
  visit_batches(database_->db.query("SELECT * FROM refusal ORDER BY line, rowid"), 1000, visit,
                [](Query& row, SpooledRefusal& refused) {
                  row.read(refused.line, refused.exponent, refused.refusal.claim,
                           refused.refusal.reason);
                });
}

}  // namespace bydiv
