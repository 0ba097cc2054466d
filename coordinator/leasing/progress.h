// Adds a checked report to its lease, and what it searched to the ledger.
#pragma once

#include "coordinator/leasing/report_check.h"

namespace bydiv {

// Why the tally's positions cannot have been searched honestly, if the database already shows it:
// far too few witnesses, or a known factor that is missing.
[[nodiscard]] std::optional<std::string> disproof(Transaction& tx, const Lease& lease,
                                                  const Tally& tally);

// Moves the lease on by the tally, if the report has one, and renews it. Closes the lease if it is
// finished, or if the report ends it.
[[nodiscard]] ClosedLeases enter_progress(Transaction& tx, Lease& lease, Session& holder,
                                          const Report& report, const std::optional<Tally>& tally);

// Takes what these factors call off out of the job's leases and pieces.
[[nodiscard]] ClosedLeases call_off_above(Transaction& tx, i64 job,
                                          const std::vector<Hit>& factors);

}  // namespace bydiv
