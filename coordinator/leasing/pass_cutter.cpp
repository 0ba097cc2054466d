#include "coordinator/leasing/pass_cutter.h"

#include <limits>

#include "common/lattice.h"
#include "common/witness_counts.h"

namespace bydiv {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// A pass takes at most this many bit levels. What lies below them is under 2% of the work, and is
// searched first, so that a small factor does not wait for the whole pass.
constexpr int kLevelsInPass = 6;

// A pass needs three leases and its audits, so `auto` leaves anything briefer than this to the
// ladder.
constexpr Seconds kBriefestPass{0.25};

// Progress is counted in whole classes, so a pass's range is cut to keep one class this short.
constexpr Seconds kLongestClass{1};

// The audit by the ladder takes this part of the audit rate, counted in the pass's own time.
constexpr double kWindowRateFactor = 0.5;
// If the ladder takes no longer than this for the whole range, it audits all of it.
constexpr Seconds kBriefAudit{0.002};

// The windows are a few thousandths of a pass. More witnesses than a linear unit has give each of
// them about ten or more.
constexpr double kWitnessFactor = 4;

double pass_cost(const Block& block) { return cost(whole_pass(block), Method::kLattice); }

Block range_through(const Block& block, const u256& last) {
  return piece(block, Cut::kRange, {block.range.span.first, last});
}

// Chooses between a pass and the ladder, and how much range each takes, for one job and device.
class Router {
 public:
  Router(Transaction& tx, const Job& job, const Capacity& capacity)
      : tx_(tx), job_(job), capacity_(capacity), by_name_(job.spec.method == Method::kLattice) {}

  // If a pass that is worth joining holds the start of the block, routes to it. If one begins
  // further up, the route ends below it.
  [[nodiscard]] Route up_to_other_passes(const Block& block) const {
    Route route{block};
    for (Pass& pass : passes_meeting(tx_.db, job_, block)) {
      const auto common = overlap(route.block, pass.block);
      if (!common || !worth_joining(pass, *common)) continue;
      if (common->range.span.first == block.range.span.first)
        return {*common, true, std::move(pass)};
      route.block.range.span.last = common->range.span.first - 1;
    }
    return route;
  }

  [[nodiscard]] Route new_pass_or_ladder(const Block& block) const {
    const Block levels = lowest_levels(block);
    const Block range = with_short_classes(levels);
    if (by_name_) return {range, true};
    if (!wins(range)) return {levels};
    const Block share = without_share_of_old_workers(range);
    return {wins(share) ? share : range, true};
  }

 private:
  [[nodiscard]] bool worth_joining(const Pass& pass, const Block& needed) const {
    if (subtract(pass.block, needed).empty()) return true;
    const double alone =
        std::min(pass_cost(needed), by_name_ ? kNoLimit : cost(needed, Method::kLadder));
    return (1 - pass.searched) * pass_cost(pass.block) <= alone;
  }

  [[nodiscard]] bool wins(const Block& block) const {
    const Seconds briefest = std::min(kBriefestPass, capacity_.unit / 8);
    return cost(block, Method::kLadder) >= capacity_.speed * briefest.count() &&
           lattice_is_cheaper(block);
  }

  // Groups the levels from the top down, and returns the lowest group. A job that a factor can end
  // takes one level at a time. The grouping ends where the lattice has no more to gain from it.
  [[nodiscard]] Block lowest_levels(Block block) const {
    const bool may_stop = job_.spec.ends_after_factor();
    for (;;) {
      const int bits = bit_length(block.range.span.last) - (may_stop ? 1 : kLevelsInPass);
      const auto [below, top] = split_after(block, Cut::kRange, u256::ones(std::max(bits, 0)));
      if (!below || !top || bits <= 0) return block;
      // Every pass pays for all its classes, however few divisors they hold.
      const double tolerated = may_stop ? 1.5 : 1.05;
      const bool split = by_name_
                             ? pass_cost(*below) + pass_cost(*top) <= tolerated * pass_cost(block)
                             : wins(*top) || wins(*below) || (may_stop && wins(block));
      if (!split) return block;
      block = *below;
    }
  }

  [[nodiscard]] Block with_short_classes(const Block& block) const {
    const Task one_class{piece(block, Cut::kClasses, {1, 1}), Method::kLattice,
                         job_.spec.witness_bits.value_or(kNoWitnesses)};
    const double least =
        cost(range_through(one_class.block, block.range.span.first), Method::kLattice);
    const Seconds longest = std::min(kLongestClass, capacity_.unit / 4);
    const Budget budget{std::max(capacity_.speed * longest.count(), 4 * least)};
    return range_through(block, prefix_last(one_class, Cut::kRange, budget));
  }

  // Devices that lack the lattice cannot help with a pass. They are left the top of the range, as
  // much as they can search in the same time.
  [[nodiscard]] Block without_share_of_old_workers(const Block& block) const {
    const double ladder = cost(block, Method::kLadder);
    const double all = online_speed(tx_, abilities_for(block, Method::kLadder));
    const double able = online_speed(tx_, abilities_for(block, Method::kLattice));
    const double by_lattice = able * ladder / pass_cost(block);
    const double share = by_lattice / (by_lattice + all - able);
    constexpr double kNearlyAll = 0.99;
    if (!(share < kNearlyAll)) return block;
    return range_through(block,
                         prefix_last({block}, Cut::kRange, {ladder * share, kNoLimit, kNoLimit}));
  }

  Transaction& tx_;
  const Job& job_;
  const Capacity& capacity_;
  bool by_name_;
};

// A job with a witness level of its own asks for every witness of the linear search, unless it
// names the lattice. The exponents 2 and 3 have no classes.
bool may_use_lattice(const JobSpec& spec, const Block& block) {
  const bool allowed = spec.method ? spec.method == Method::kLattice : !spec.witness_bits;
  return allowed && is_single(block) && block.exponents.span.first > 3 &&
         !why_unsearchable(block, Method::kLattice);
}

double audited_share(const Settings& settings, const Capacity& capacity, const Block& block) {
  if (settings.audit_rate <= 0) return 0;
  const double ladder = cost(block, Method::kLadder);
  if (settings.audit_rate >= 1 || ladder <= capacity.speed * kBriefAudit.count()) return 1;
  return settings.audit_rate * kWindowRateFactor * pass_cost(block) / ladder;
}

}  // namespace

Route choose_route(Transaction& tx, const Job& job, const Session& session,
                   const Capacity& capacity, const Block& block) {
  if (!may_use_lattice(job.spec, block)) return {block};
  const bool able = session.abilities.can_search(block, Method::kLattice);
  if (!able && online_speed(tx, abilities_for(block, Method::kLattice)) == 0) return {block};
  const Router router(tx, job, capacity);
  Route route = router.up_to_other_passes(block);
  return route.pass || !able ? route : router.new_pass_or_ladder(route.block);
}

std::optional<Lease> lease_from_pass(Transaction& tx, const Job& job, const Session& session,
                                     const Capacity& capacity, const Route& route,
                                     const Failures& failures) {
  const Pass pass = route.pass ? *route.pass
                               : open_pass(tx, job, route.block,
                                           audited_share(tx.settings, capacity, route.block));
  join_pass(tx, job, pass, route.block, failures);
  const auto gap = first_gap(tx.db, pass);
  if (!gap || !session.abilities.can_search(pass.block, Method::kLattice)) return std::nullopt;

  Task task{*gap, Method::kLattice, job.spec.witness_bits.value_or(kNoWitnesses)};
  Budget budget = capacity.budget();
  if (cost(task.block, task.method) < budget.cost * 5 / 4)
    budget.cost *= 2;  // leave no short remnant
  const Interval<u256> positions{extent(*gap, Cut::kClasses).first,
                                 prefix_last(task, Cut::kClasses, budget)};
  task.block.classes = positions;
  if (!job.spec.witness_bits) {
    task.witness_bits =
        choose_witness_bits(task.block, kWitnessFactor * tx.settings.unit_witnesses);
  }
  take_from_gap(tx, pass.id, positions);
  Lease lease = new_lease(tx, session, job.id, std::move(task), Cut::kClasses);
  lease.pass = pass.id;
  lease.failures = failures;
  return lease;
}

}  // namespace bydiv
