#include "coordinator/leasing/unit_size.h"

#include <limits>

namespace bydiv {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// A fifth of what one report can carry, which leaves room for a poor estimate.
constexpr double kUnitHits = 100'000;
constexpr double kUnitExponents = 1 << 18;

// Progress along exponents is counted in whole ones, so a unit must hold several.
constexpr double kFewestStepsInUnit = 8;

// Taking one exponent off a list rewrites the list.
constexpr size_t kLongList = 256;

u64 last_exponent_within(const Task& task, const Budget& budget) {
  return static_cast<u64>(prefix_last(task, Cut::kExponents, budget));
}

// The stepper pays for each exponent in every slice, and for each divisor in every band of
// exponents. The band is as wide as keeps the first to a small part of a slice.
Head stepper_head(const Task& task, const Capacity& capacity) {
  constexpr double kBandPerSpeed = 1e-6;
  constexpr Seconds kSlice{0.1};
  const double width = std::clamp(capacity.speed * kBandPerSpeed, 16.0, 65'536.0);
  const u64 last = last_exponent_within(task, {kUnlimited, kUnlimited, width});
  const Task band = task_piece(task, Cut::kExponents, {task.block.exponents.span.first, last});
  const bool one_slice = cost(band.block, band.method) <= capacity.speed * kSlice.count() &&
                         expected_hits(band) <= kUnitHits;
  if (!one_slice) return {last, Cut::kRange};
  return {std::max(last, last_exponent_within(task, capacity.budget())), Cut::kExponents};
}

}  // namespace

Budget Capacity::budget() const { return {speed * unit.count(), kUnitHits, kUnitExponents}; }

Head choose_head(const Task& task, const Capacity& capacity) {
  const Exponents& exponents = task.block.exponents;
  const u64 first = exponents.span.first;
  if (is_single(task.block)) return {first, Cut::kRange};
  if (task.method == Method::kStepper) return stepper_head(task, capacity);

  const Budget budget = capacity.budget();
  const Task one{with_exponents(task.block, Exponents::one(first)), task.method, task.witness_bits};
  if (task.method == Method::kLadder &&
      cost(one.block, one.method) * kFewestStepsInUnit <= budget.cost &&
      expected_hits(one) * kFewestStepsInUnit <= budget.hits) {
    return {last_exponent_within(task, budget), Cut::kExponents};
  }
  if (exponents.listed.size() > kLongList) return {exponents.listed[kLongList - 1], std::nullopt};
  return {first, Cut::kRange};
}

u256 choose_range_last(const Task& task, const Capacity& capacity) {
  // Each unit pays to prepare its exponents. The budget is at least twice that cost, or else every
  // unit would hold a single position.
  const u256 first = task.block.range.span.first;
  Budget budget = capacity.budget();
  budget.cost =
      std::max(budget.cost, 2 * cost(piece(task.block, Cut::kRange, {first, first}), task.method));
  return prefix_last(task, Cut::kRange, budget);
}

}  // namespace bydiv
