// What a run of exponents has in the ledger, as depth and gaps.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace v1 {
class CoverageRun;
}

struct CoveredRange {
  Range range;
  Source source = Source::kSearched;

  friend bool operator==(const CoveredRange&, const CoveredRange&) = default;
};

// Ascending on each axis, with neighbours of one source joined, so that equal coverage compares
// equal however the ledger has cut it up.
using Profile = std::vector<CoveredRange>;

[[nodiscard]] Profile make_profile(std::vector<CoveredRange> ranges);

// Sets the run's depth and stretches. Where ranges of k and of divisors mix across several
// exponents, the gaps err on the wide side.
void describe_profile(const Profile& profile, Interval<u64> exponents, Form form,
                      std::optional<Interval<u256>> target, v1::CoverageRun& run);

}  // namespace bydiv
