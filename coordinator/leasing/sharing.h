// Lets an idle device take over the end of a unit that a slower device holds.
#pragma once

#include "coordinator/leasing/leases.h"

namespace bydiv {

// Work changes hands only if it then ends at least this much sooner.
inline constexpr Seconds kMinGain{1};

// Hands back as much of the lease as lets the holder and the idle device finish together. Returns
// nothing if that would gain too little. The list holds the lease if all of it was taken.
[[nodiscard]] std::optional<ClosedLeases> share_out(Transaction& tx, Lease& lease,
                                                    const Session& holder, const Session& idle);

}  // namespace bydiv
