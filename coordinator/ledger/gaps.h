// What rows of the ledger leave open.
#pragma once

#include <vector>

#include "coordinator/ledger/census.h"

namespace bydiv {

// covered_ranges() gives the parts of `window` that the profile covers for every exponent of the
// span, and open_ranges() the other parts. They ascend. Both are exact for one exponent, and for a
// profile that lies on the window's axis.
[[nodiscard]] std::vector<Interval<u256>> covered_ranges(const Profile& profile,
                                                         const Range& window, Interval<u64> span,
                                                         Form form);
[[nodiscard]] std::vector<Interval<u256>> open_ranges(const Profile& profile, const Range& window,
                                                      Interval<u64> span, Form form);

// `block` without the rows, as disjoint tidy blocks. Exponents with the same gap share a block.
//
// It is exact, except for rows on the other axis. Their edge is a staircase across the exponents,
// and a block for each step would cost more than the step saves. So, unless `block` is a span of
// few exponents, a gap may reach a little into such a row.
[[nodiscard]] std::vector<Block> subtract_coverage(const Block& block,
                                                   const std::vector<Coverage>& rows);

}  // namespace bydiv
