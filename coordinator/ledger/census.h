// How each exponent of a block is covered. Everything that compares many exponents with many rows
// of the ledger starts here, so that its time follows their sum and not their product.
#pragma once

#include <vector>

#include "common/block.h"

namespace bydiv {

enum class Source { kSearched, kImported };

// A row of the ledger.
struct Coverage {
  i64 id = 0;
  Source source = Source::kSearched;
  Block block;
};

struct CoveredRange {
  Range range;
  Source source = Source::kSearched;

  friend bool operator==(const CoveredRange&, const CoveredRange&) = default;
};

// What one exponent has in the ledger. It ascends on each axis, with neighbours of one source
// joined, so that equal coverage gives the same profile however the ledger has cut it up.
using Profile = std::vector<CoveredRange>;

// The profile of every exponent of a block. An exponent is "named", and has an entry of its own, if
// a row singles it out or if listing all of them costs little. The others are described in bands,
// so a span of any width needs no more room than its rows do.
struct Census {
  struct Band {
    Interval<u64> span;
    size_t profile = 0;
  };

  std::vector<Profile> profiles;  // each differs from the others
  std::vector<u64> named;         // exponents of the block, ascending
  std::vector<size_t> profile_of_named;
  // The profiles of all other exponents. They tile the block's span, unless every exponent is
  // named.
  std::vector<Band> bands;
};

// The rows may reach beyond the block. Its range plays no part.
[[nodiscard]] Census take_census(const Block& block, const std::vector<Coverage>& rows);

// The block narrowed to `span`, without the `dropped` exponents, which ascend. The span lies inside
// the block's.
[[nodiscard]] std::optional<Block> span_without(const Block& block, Interval<u64> span,
                                                const std::vector<u64>& dropped);

// Exponents that have one profile, with the range and form of the census's block.
struct CensusGroup {
  Block block;
  size_t profile = 0;
};

// Groups the block's exponents by profile. Each is in exactly one group.
[[nodiscard]] std::vector<CensusGroup> groups_of(const Census& census, const Block& block);

}  // namespace bydiv
