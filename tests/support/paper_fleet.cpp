#include "tests/support/paper_fleet.h"

#include "common/cost.h"
#include "common/witness_counts.h"

namespace bydiv {

PaperDevice::PaperDevice(Rig& rig, const std::string& name, double speed, double other_slowdown,
                         Abilities abilities)
    : rig_(rig),
      speed_(speed),
      other_slowdown_(other_slowdown),
      session_(
          rig.enroll(name, speed, other_slowdown > 0 ? speed / other_slowdown : 0, abilities)) {}

bool PaperDevice::work(std::mt19937_64& random) {
  bool worked = false;
  rig_.scheduler->change([&](Transaction& tx) {
    const auto offer = dispatch(tx, session_, {}).offer;
    const auto lease = offer ? find_lease(tx.db, offer->lease) : std::nullopt;
    if (!lease) return;
    const Task& task = lease->task;
    const Interval<u256> all = extent(task.block, lease->cut);
    Tally tally = tally_of(*lease, all, {});
    const double mean = expect_witnesses(task.block, task.witness_bits).mean * (1 - loss);
    tally.seen = mean > 0 ? std::poisson_distribution<i64>(mean)(random) : 0;

    const Seconds busy(tally.amount.cost / speed_ *
                       (lease->other_arithmetic ? other_slowdown_ : 1));
    (lease->audit ? auditing : searching) += busy;
    units += lease->audit ? 0 : 1;
    const EnteredReport receipt =
        enter_report(tx, {.session = session_, .lease = lease->id, .searched = all, .busy = busy},
                     {.true_factors = {}, .form = {}, .fault = {}, .tally = tally});
    worked = receipt.reporter && !receipt.reporter->quarantine_reason;
  });
  return worked;
}

}  // namespace bydiv
