#include "coordinator/trust/review.h"

#include "coordinator/trust/audits.h"
#include "coordinator/trust/disproof.h"
#include "coordinator/trust/quarantine.h"

namespace bydiv {

void review_closed(Transaction& tx, const ClosedLeases& closed) {
  for (const auto& [lease, closing, unit, finished_pass] : closed) {
    if (lease.audit) {
      return_audit(tx, *lease.audit, closing != Closing::kPlain);
      if (!lease.wanted()) settle_audit(tx, lease);
    } else if (unit) {
      weigh_unit(tx, lease.device, lease.seen, lease.expected);
      queue_audit(tx, lease, lease.searched_block().value(), *unit);
    }
    if (finished_pass) queue_pass_audits(tx, lease);
    update_job_state(tx, lease.job);
  }
  // Last, because a quarantine deletes units that the loop above would still use.
  for (const ClosedLease& each : closed) {
    if (each.unit) check_closed_band(tx, each.lease, *each.unit);
  }
}

}  // namespace bydiv
