#include "coordinator/leasing/sharing.h"

#include "coordinator/ledger/geometry.h"

namespace bydiv {

std::optional<ClosedLeases> share_out(Transaction& tx, Lease& lease, const Session& holder,
                                      const Session& idle) {
  constexpr double kMinGainShare = 0.25;  // of the time that the holder would still take
  const auto rest = lease.wanted_block();
  if (!rest) return std::nullopt;
  const double left = cost(*rest, lease.task.method);
  const Seconds wait = lease.due_at - tx.now;
  const Seconds alone{left / idle.speed};
  // The holder's lead is negative if it has another unit to finish first.
  const double lead = left - holder.speed * wait.count();
  const Seconds together{(left - lead) / (holder.speed + idle.speed)};
  // A holder learns of a new end only at its next report, so if very little would be left to it,
  // all of the lease is taken.
  const bool take_all = alone <= together + kMinGain;
  if (wait - (take_all ? alone : together) < std::max(kMinGain, wait * kMinGainShare))
    return std::nullopt;
  if (take_all) return ClosedLeases{close_lease(tx, lease)};
  constexpr double kAny = 1e300;
  const u256 last = prefix_last({*rest, lease.task.method}, lease.cut,
                                {lead + holder.speed * together.count(), kAny, kAny});
  const auto tail = split_after(*rest, lease.cut, last).tail;
  if (!tail) return std::nullopt;
  lease.wanted_last = last;
  lease.due_at = tx.now + together;
  update_lease(tx.db, lease);
  return_work(tx, lease, *tail);
  release_pieces_waiting_for(tx, lease.id);
  return ClosedLeases{};
}

}  // namespace bydiv
