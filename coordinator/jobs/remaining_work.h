// What a job still needs searched of a block. All blocks here are tidy (geometry.h).
#pragma once

#include <optional>
#include <vector>

#include "coordinator/jobs/jobs.h"

namespace bydiv {

struct Sorted {
  std::vector<Block> possible;
  std::vector<Block> impossible;  // these hold no factor, by size alone
};

// A proper factor of 2^p - 1 lies between 2p + 1 and (2^p - 1) / (2p + 1) for a prime p, and is at
// most a third of it for any p.
[[nodiscard]] Sorted sort_out_impossible(const Block& block);

// The block without what the job's rules call off, given the factors known now: the exponents that
// are skipped or have ended, and a single exponent's range above last_wanted(). Time follows the
// factors among the block's exponents.
[[nodiscard]] std::optional<Block> without_factored(Connection& db, const Job& job,
                                                    const Block& block);

// The block without what the ledger has settled for this job.
[[nodiscard]] std::vector<Block> unsettled(Connection& db, const Job& job, const Block& block);

struct Plan {
  std::vector<Block> wanted;
  std::vector<Block> impossible;
  Amount total;  // of all that is possible, wanted or not
};

// Takes out what is quick to rule out. The rest is looked at again when units are cut from it.
[[nodiscard]] Plan plan_block(Connection& db, const Job& job, const Block& block);

}  // namespace bydiv
