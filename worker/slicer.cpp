#include "worker/slicer.h"

#include "common/cost.h"
#include "common/lattice.h"

namespace bydiv::worker {
namespace {

// One odd timing, as after the process was paused, moves the budget by this much at most.
constexpr double kMaxPaceChange = 4;

// The least cost at which a slice's setup is a small part of it. Every slice along the range
// prepares all exponents anew, and every stepper slice along the exponents finds all divisors anew.
double least_worthwhile_cost(const Task& task, Cut cut) {
  if (cut == Cut::kClasses || (cut == Cut::kExponents && task.method == Method::kLadder)) return 0;
  const u256 first = extent(task.block, cut).first;
  return 16 * cost(piece(task.block, cut, {first, first}), task.method);
}

}  // namespace

Pace::Pace(double nominal_speed, Seconds slice)
    : least_budget_(nominal_speed * slice.count() / 1024),
      slice_(slice),
      speed_(nominal_speed),
      budget_(nominal_speed * slice.count() / kMaxPaceChange) {}

void Pace::observe(double cost, Seconds took) {
  // A short slice at the end of a unit is mostly overhead, and says little about the speed.
  if (cost < budget_ / 2 && took < slice_) return;
  const double fitting = cost * slice_.count() / std::max(took.count(), 1e-6);
  budget_ = std::clamp(fitting, budget_ / kMaxPaceChange, budget_ * kMaxPaceChange);
  budget_ = std::max(budget_, least_budget_);
  speed_ = std::max(fitting, budget_) / slice_.count();
}

Task first_piece(const Task& task, Cut cut, double budget) {
  budget = std::max(budget, least_worthwhile_cost(task, cut));
  if (cost(task.block, task.method) < budget * 4 / 3) budget *= 2;  // leave no short remnant
  return task_piece(task, cut, {extent(task.block, cut).first, prefix_last(task, cut, {budget})});
}

std::optional<Findings> search_step(const Task& step, Cut cut, const Pace& pace,
                                    const SliceSearch& search) {
  const Cut other = cut == Cut::kRange ? Cut::kExponents : Cut::kRange;
  if (cost(step.block, step.method) <= 2 * pace.budget()) return search(step);
  // Positions in the linear strand are parts of the range, and would move if the range were cut.
  if (step.block.classes && positions_in(step.block, Strand::kLinear)) return search(step);

  Findings all;
  for (Interval<u256> left = extent(step.block, other);;) {
    const Task slice = first_piece(task_piece(step, other, left), other, pace.budget());
    std::optional<Findings> found = search(slice);
    if (!found) return std::nullopt;
    append_findings(all, std::move(*found));
    const u256 reached = extent(slice.block, other).last;
    if (reached == left.last) break;
    left.first = reached + 1;
  }
  sort_findings(all);
  return all;
}

}  // namespace bydiv::worker
