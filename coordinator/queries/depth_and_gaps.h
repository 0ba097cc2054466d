// What a run of exponents has in the ledger, as depth and gaps.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace v1 {
class CoverageRun;
}

// Every candidate of the exponent below 2^depth is covered; 0 if its smallest is not.
[[nodiscard]] double depth_of(const Profile& profile, u64 exponent, Form form);

// Sets the run's depth, and adds a v1::Stretch for each searched range, imported range and gap.
// Where ranges of k and of divisors mix across several exponents, the gaps err on the wide side.
void describe_profile(const Profile& profile, Interval<u64> exponents, Form form,
                      std::optional<Interval<u256>> target, v1::CoverageRun& run);

}  // namespace bydiv
