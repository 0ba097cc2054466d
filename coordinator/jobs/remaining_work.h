// What a job still needs searched of a block. All blocks here are tidy (geometry.h).
#pragma once

#include <optional>
#include <vector>

#include "coordinator/jobs/jobs.h"
#include "coordinator/ledger/census.h"

namespace bydiv {

struct Sorted {
  std::vector<Block> possible;
  std::vector<Block> impossible;  // these hold no factor, by size alone
};

// Splits the block into parts that can hold a factor and parts that cannot. A proper factor of 2^p
// - 1 lies between 2p + 1 and (2^p - 1) / (2p + 1) for a prime p, and is at most a third of it for
// any p.
[[nodiscard]] Sorted sort_out_impossible(const Block& block);

// The block without what the job's rules call off, given the factors known now: the exponents that
// are skipped or have ended, and a single exponent's range above last_wanted(). Time follows the
// factors among the block's exponents.
[[nodiscard]] std::optional<Block> without_factored(Connection& db, const Job& job,
                                                    const Block& block);

// As sort_out_impossible(block), under a job's rules. A job that counts witnesses also searches
// divisors too large to be factors, and so leaves out only the exponents that have no candidate.
[[nodiscard]] Sorted sort_out_impossible(const JobSpec& spec, const Block& block);

// The rows of the ledger that count for this job, as coverage_of() gives them.
[[nodiscard]] std::vector<Coverage> settled_rows(Connection& db, const Job& job,
                                                 const Block& block);

// The block without those rows.
[[nodiscard]] std::vector<Block> unsettled(Connection& db, const Job& job, const Block& block);

// Whether any exponent of the block has a candidate in it that is not too large to be a factor.
[[nodiscard]] bool could_hold_factor(const Block& block);

// Takes settled_rows() out of the block, and applies sort_out_impossible() to the rest. Time and
// memory follow the rows among its exponents, so it is for one window (ledger/windows.h).
[[nodiscard]] Sorted survey(Connection& db, const Job& job, const Block& window);

}  // namespace bydiv
