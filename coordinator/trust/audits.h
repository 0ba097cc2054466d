// Audits: slices of finished units that are searched again, under leases like any other.
#pragma once

#include <optional>

#include "coordinator/leasing/leases.h"

namespace bydiv {

// Decides in secret whether the new lease will be audited, and on which slice.
void choose_audit_slice(Transaction& tx, const Session& session, Lease& lease);

// Queues the part of the closed lease's slice that lies in `searched`.
void queue_audit(Transaction& tx, const Lease& lease, const Block& searched, i64 unit);

// Queues the audits by the ladder of the pass that this closed lease has finished.
void queue_pass_audits(Transaction& tx, const Lease& last);

// Leases an audit that this device should run, if there is one.
[[nodiscard]] std::optional<Lease> lease_audit(Transaction& tx, const Session& session);

// Whether the audit's lease is with a device too slow for it, while this one is fast enough.
[[nodiscard]] bool should_relieve(Transaction& tx, i64 audit, const Session& holder,
                                  const Session& session);

// Queues the audit again, after its lease has closed.
void return_audit(Transaction& tx, i64 audit, bool failed);

// Judges a closed lease that searched its audit to the end. A match ends the audit. A disagreement
// calls for a third run, after which every device that missed a hit is quarantined.
void settle_audit(Transaction& tx, const Lease& lease);

}  // namespace bydiv
