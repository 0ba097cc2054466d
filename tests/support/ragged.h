// Ledgers as an import of another project's results leaves them: a depth of its own for each
// exponent.
#pragma once

#include <functional>
#include <vector>

#include "coordinator/ledger/ledger.h"
#include "tests/support/rig.h"

namespace bydiv {

// Imports range_of(i) for the i-th exponent, where it gives one, and returns those blocks.
inline std::vector<Block> import_ranges(Rig& rig, const std::vector<u64>& exponents,
                                        const std::function<std::optional<Range>(int)>& range_of,
                                        Form form = {}) {
  std::vector<Block> blocks;
  for (size_t i = 0; i < exponents.size(); ++i) {
    if (const auto range = range_of(static_cast<int>(i))) {
      blocks.push_back({Exponents::one(exponents[i]), *range, form});
    }
  }
  rig.store->write([&](Connection& db) { add_imported_ranges(db, blocks); });
  return blocks;
}

// The answer to a dry run. A list may be in the block.
inline Submitted dry_run_of(Rig& rig, JobSpec spec) {
  ExponentSet list;
  list.append(std::exchange(spec.block.exponents.listed, {}));
  const Submission submission(std::move(spec), std::move(list));
  return rig.store->read([&](Connection& db) { return dry_run(db, submission); });
}

inline std::vector<Block> blocks_of(const std::vector<Offer>& offers) {
  std::vector<Block> blocks;
  blocks.reserve(offers.size());
  for (const Offer& offer : offers) blocks.push_back(offer.task.block);
  return blocks;
}

}  // namespace bydiv
