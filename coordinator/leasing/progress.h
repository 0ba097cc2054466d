// Adds a checked report to its lease, and what it searched to the ledger.
#pragma once

#include "coordinator/leasing/report_check.h"

namespace bydiv {

// The reason to quarantine the device if, with the tally, the lease has far too few witnesses.
[[nodiscard]] std::optional<std::string> witness_shortage(const Lease& lease, const Tally& tally);

// Moves the lease on by the tally, if the report has one, and renews it. Closes the lease if it is
// finished, or if the report ends it.
[[nodiscard]] ClosedLeases enter_progress(Transaction& tx, Lease& lease, Session& holder,
                                          const Report& report, const std::optional<Tally>& tally);

// If the job ends an exponent at a factor, removes the work above these factors from its leases and
// pieces.
[[nodiscard]] ClosedLeases call_off_above(Transaction& tx, i64 job,
                                          const std::vector<Hit>& factors);

}  // namespace bydiv
