// The audit of a finished pass by the ladder. It is the one check that shares nothing with the
// lattice's enumeration: in each of the pass's windows, the ladder's factors, and its witnesses
// that pass the power test, must be exactly those that the pass reported.
#pragma once

#include <vector>

#include "coordinator/leasing/leases.h"

namespace bydiv {

// The ladder's tasks for the windows of a finished pass, each of about `unit_cost` at most.
[[nodiscard]] std::vector<Task> pass_audit_tasks(Connection& db, i64 pass, double unit_cost);

// Judges a lease that has searched one of those tasks to its end. Every hit on both sides has been
// verified, so whoever lacks one is quarantined, with no third run. Returns whether the two agreed.
[[nodiscard]] bool judge_pass_audit(Transaction& tx, i64 pass, const Lease& lease);

// Drops the hits that the pass kept for its audits, once all of them have agreed.
void close_pass_audits(Transaction& tx, i64 pass);

}  // namespace bydiv
