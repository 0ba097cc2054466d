// The record of what has been searched: disjoint blocks, merged with their neighbours.
//
// Blocks of prime exponents and composite blocks are kept apart. A block stays on its axis, but
// counts on the other too. Every block passed in must be tidy (geometry.h).
#pragma once

#include <vector>

#include "common/block.h"
#include "coordinator/ledger/gaps.h"
#include "coordinator/store/sql.h"

namespace bydiv {

// The columns that a row derives from its block, for the index and the `coverage` view.
struct RowSummary {
  int scale = 0;
  u64 listed_count = 0;
  double bits_low = 0;  // the depth that every exponent of the row has
  double bits_high = 0;
};
[[nodiscard]] RowSummary summary_of(const Block& block);

// Searched coverage replaces imported coverage, never the reverse. Adding twice changes nothing.
void add_coverage(Connection& db, const Block& block, Source source);

// Adds blocks of one exponent, one form and one axis as imported, in any order. Returns how many
// added to the ledger. Among exponents that have no rows yet, it is many times quicker than
// add_coverage().
i64 add_imported_ranges(Connection& db, std::vector<Block> ranges);

// Takes the block out of the coverage from `source` on its axis.
void remove_coverage(Connection& db, const Block& block, Source source = Source::kSearched);

// The rows, of both axes, whose span and range meet the block's. Their lists may still miss it.
// Stops at `limit` rows.
[[nodiscard]] std::vector<Coverage> coverage_near(Connection& db, const Block& block,
                                                  size_t limit = SIZE_MAX);

// The same rows, with their lists cut down to what concerns the block's exponents.
[[nodiscard]] std::vector<Coverage> coverage_of(Connection& db, const Block& block);

[[nodiscard]] inline std::vector<Block> uncovered(Connection& db, const Block& block) {
  return subtract_coverage(block, coverage_of(db, block));
}

// The exponent at which to cut the block so that about `rows` rows, of any range, begin before the
// cut. Rows with long lists count for more than one.
[[nodiscard]] u64 last_exponent_within_rows(Connection& db, const Block& block, i64 rows);

// Whether the ledger has at most `limit` rows among the block's exponents, whatever their range.
// Takes time in proportion to `limit`, where the calls above take it in proportion to those rows.
[[nodiscard]] bool few_rows_near(Connection& db, const Block& block, i64 limit);

}  // namespace bydiv
