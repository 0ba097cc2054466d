#include "kernels/host/sieving_engine.h"

#include <chrono>
#include <stdexcept>

#include "common/cost.h"
#include "common/lattice_cost.h"
#include "kernels/arithmetic/bands.h"
#include "kernels/host/hits.h"

namespace bydiv {
namespace {

// Of all the squarings for one candidate.
template <class Divisor>
double operations_of(const Band& band, const ProgressionOf<Divisor>& typical) {
  const auto count = [&]<class Ladder>(std::type_identity<Ladder>) {
    const typename Ladder::Setup setup(typical, band);
    int steps = setup.schedule.steps;
    if constexpr (requires { setup.leading_doublings; }) steps += setup.leading_doublings;
    return steps * Ladder::kOperations;
  };
  if constexpr (std::is_same_v<Divisor, Wide>) {
    return with_wide_ladder(band.kind, count);
  } else {
    return with_ladder<double>(band.kind, count);
  }
}

}  // namespace

void SievingEngine::Harvest::add(const Batch& batch, const std::vector<Hit>& batch_hits,
                                 u64 candidates) {
  hits.insert(hits.end(), batch_hits.begin(), batch_hits.end());
  if (candidates == 0 || batch.windows[0].exponent == 1) return;  // no ladder ran
  const Window& window = batch.windows[0];
  ladder_operations +=
      static_cast<double>(candidates) *
      (batch.band.wide ? operations_of(batch.band, wide_progression_of(window, {}, 1, kNoWitnesses))
                       : operations_of(batch.band, progression_of(window, {}, 1, kNoWitnesses)));
}

SievingEngine::SievingEngine(Device device, const EngineOptions& options, int host_threads)
    : device_(std::move(device)),
      arithmetic_(options.arithmetic),
      options_(options),
      host_threads_(host_threads) {}

void SievingEngine::choose_arithmetic() {
  if (arithmetic_ != Arithmetic::kAuto) return;
  arithmetic_ = speed(Arithmetic::kFp64) > speed(Arithmetic::kInteger) ? Arithmetic::kFp64
                                                                       : Arithmetic::kInteger;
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
  if (task.method != Method::kLadder || !task.block.form.has_k()) {
    if (const auto why = why_unsearchable(task.block, task.method)) throw std::out_of_range(*why);
  }
  if (arithmetic == Arithmetic::kAuto) arithmetic = arithmetic_;
  if (task.method != Method::kLattice) {
    return sort_hits(task, sieve_hits(task, arithmetic), host_threads_);
  }
  if (!has_exponent(task.block, task.block.exponents.span.first)) return {};
  std::vector<Hit> hits;
  for (const Strand strand : kStrands) {
    for (const Hit& hit : strand_hits(task, arithmetic, strand)) {
      if (strand_of(hit) == strand) hits.push_back(hit);
    }
  }
  return sort_hits(task, std::move(hits), host_threads_);
}

Findings SievingEngine::search_around(const Task& task, const Hit& prime, Arithmetic arithmetic) {
  const Strand strand = strand_of(prime);
  if (!can_enumerate(task.block, strand)) return search(task, arithmetic);
  const auto [x, y] = point_of(prime);
  return sort_hits(task,
                   ring_hits(task, arithmetic == Arithmetic::kAuto ? arithmetic_ : arithmetic,
                             strand, lattice::Point{static_cast<i64>(x), static_cast<i64>(y)}),
                   host_threads_);
}

std::vector<Hit> SievingEngine::sieve_hits(const Task& task, Arithmetic arithmetic,
                                           std::optional<Strand> strand) {
  const std::vector<u64> exponents = list_exponents(task.block);
  if (exponents.empty()) return {};

  SievePolicy policy = policy_for(task, arithmetic);
  if (options_.sieve_limit != 0) {
    policy.max_limit = std::min(options_.sieve_limit, kMaxSieveLimit);
    policy.k_per_limit = 1;
  }
  Planner planner =
      task.method == Method::kStepper
          ? Planner::for_stepper(narrow(divisor_hull(task.block)), policy)
          : Planner::for_ladder(exponents, task.block.range, task.block.form, arithmetic, policy);
  if (strand) planner.keep_only(*strand);
  Harvest result = harvest(task, exponents, planner);
  ladder_operations_ += result.ladder_operations;
  return std::move(result.hits);
}

// A strand that is not enumerated is searched k by k. sort_hits() then keeps the task's classes.
std::vector<Hit> SievingEngine::strand_hits(const Task& task, Arithmetic arithmetic,
                                            Strand strand) {
  const Block& block = task.block;
  if (!holds_any_of(block, strand)) return {};
  Task by_k{with_exponents(block, block.exponents), Method::kLadder, task.witness_bits};
  if (strand == Strand::kLinear) {
    const auto k = linear_strand_k(block);
    if (!k) return {};
    by_k.block.range = {Range::Axis::kK, *k};
  } else if (options_.always_enumerate ? can_enumerate(block, strand)
                                       : enumerates(block, strand, cost(by_k.block, by_k.method))) {
    return ring_hits(task, arithmetic, strand);
  }
  return sieve_hits(by_k, arithmetic, strand);
}

std::vector<Hit> SievingEngine::ring_hits(const Task& task, Arithmetic arithmetic, Strand strand,
                                          const std::optional<lattice::Point>& near) {
  lattice::Policy policy = lattice_policy();
  if (options_.sieve_limit != 0) {
    policy.max_limit = std::min(options_.sieve_limit, lattice::kMaxSievingPrime);
    policy.fp64_limit_per_point = policy.integer_limit_per_point = 0x1p128;
  }
  if (options_.tile_words != 0) {
    policy.max_tile_words = std::min(options_.tile_words, policy.max_tile_words);
  }
  return rings_.hits_of(
      task, {strand, arithmetic, policy, near}, [&](const lattice::TileBatch& batch) {
        lattice::Catch found = search_tiles(batch);
        ladder_operations_ +=
            static_cast<double>(found.candidates) * operations_of(batch.band, batch.ladder);
        return found;
      });
}

}  // namespace bydiv
