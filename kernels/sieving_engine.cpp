#include "kernels/sieving_engine.h"

#include <chrono>
#include <stdexcept>

#include "common/cost.h"
#include "kernels/arithmetic/bands.h"
#include "kernels/hits.h"

namespace bydiv {

void SievingEngine::Harvest::add(const Batch& batch, const std::vector<Hit>& batch_hits,
                                 u64 candidates) {
  hits.insert(hits.end(), batch_hits.begin(), batch_hits.end());
  if (candidates == 0 || batch.windows[0].exponent == 1) return;  // no ladder ran
  const auto count_for = [&](const auto& typical) {
    return [&, typical]<class Ladder>(std::type_identity<Ladder>) {
      const typename Ladder::Setup setup(typical, batch.band);
      int steps = setup.schedule.steps;
      if constexpr (requires { setup.leading_doublings; }) steps += setup.leading_doublings;
      ladder_operations += static_cast<double>(candidates) * steps * Ladder::kOperations;
    };
  };
  const Window& window = batch.windows[0];
  if (batch.band.wide) {
    with_wide_ladder(batch.band.kind, count_for(wide_progression_of(window, {}, 1, kNoWitnesses)));
  } else {
    with_ladder<double>(batch.band.kind, count_for(progression_of(window, {}, 1, kNoWitnesses)));
  }
}

SievingEngine::SievingEngine(Device device, const EngineOptions& options, int host_threads)
    : device_(std::move(device)),
      arithmetic_(options.arithmetic),
      forced_sieve_limit_(std::min(options.sieve_limit, kMaxSieveLimit)),
      host_threads_(host_threads) {}

void SievingEngine::choose_arithmetic() {
  if (arithmetic_ != Arithmetic::kAuto) return;
  arithmetic_ = speed(Arithmetic::kFp64) > speed(Arithmetic::kInteger) ? Arithmetic::kFp64
                                                                       : Arithmetic::kInteger;
}

Abilities SievingEngine::abilities() const {
  Abilities known = Abilities::all();
  known.methods &= ~Abilities::bit(Method::kLattice);
  return known;
}

double SievingEngine::speed(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::kAuto) arithmetic = arithmetic_;
  if (speeds_.contains(arithmetic)) return speeds_[arithmetic];

  // In seconds. A GPU spends a millisecond on starting, and sieves a short range less deeply.
  const double long_enough = device_.kind == Device::Kind::kGpu ? 0.012 : 0.002;
  constexpr u64 kExponent = 140'000'041;
  const u128 first = (u128{1} << 74) / kExponent + 1;
  for (u64 k_count = 1 << 18;; k_count *= 4) {
    const Task task{{Exponents::one(kExponent), {Range::Axis::kK, {first, first + k_count}}}};
    const auto seconds = [&] {
      const auto start = std::chrono::steady_clock::now();
      (void)search(task, arithmetic);
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    // A run may have had to grow a table, or been descheduled: the best of three counts.
    double best = seconds();
    for (int again = 0; again < 2 && best >= long_enough; ++again) best = std::min(best, seconds());
    if (best >= long_enough) return speeds_[arithmetic] = cost(task.block, task.method) / best;
  }
}

Findings SievingEngine::search(const Task& task, Arithmetic arithmetic) {
  if (!abilities().can_search(task.block, task.method)) {
    throw std::out_of_range("this engine cannot search that task");
  }
  if (task.method == Method::kStepper || !task.block.form.has_k()) {
    if (const auto why = why_unsearchable(task.block, task.method)) throw std::out_of_range(*why);
  }
  const std::vector<u64> exponents = list_exponents(task.block);
  if (exponents.empty()) return {};

  SievePolicy policy = policy_for(task);
  if (forced_sieve_limit_ != 0) {
    policy.max_limit = forced_sieve_limit_;
    policy.k_per_limit = 1;
  }
  Planner planner =
      task.method == Method::kStepper
          ? Planner::for_stepper(narrow(divisor_hull(task.block)), policy)
          : Planner::for_ladder(exponents, task.block.range, task.block.form,
                                arithmetic == Arithmetic::kAuto ? arithmetic_ : arithmetic, policy);
  Harvest result = harvest(task, exponents, planner);
  ladder_operations_ += result.ladder_operations;
  return sort_hits(task, std::move(result.hits), host_threads_);
}

}  // namespace bydiv
