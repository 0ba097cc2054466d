#include "kernels/sieve/planner.h"

#include <cmath>

#include "kernels/arithmetic/bands.h"

namespace bydiv {
namespace {

// Each is 4, which fixes q mod 8, times the first few odd primes.
constexpr u32 kWheels[] = {4, 12, 60, 420, kMaxWheel};
constexpr u32 kWheelPrimes[] = {3, 5, 7, 11};

// A larger wheel is not worth runs shorter than this.
constexpr u32 kShortestWheelRun = 8192;

// With this for an exponent, 2kp + 1 runs through all odd numbers.
constexpr u64 kEveryOddDivisor[] = {1};

}  // namespace

Planner::Planner(const Range& range, Form form, const SievePolicy& policy)
    : range_(range), form_(form), policy_(policy) {
  for (u32 rest = 0; rest < 8; ++rest) classes_mod_8_ |= form.allows_mod_8(rest) ? 1U << rest : 0;
}

Planner Planner::for_ladder(std::span<const u64> exponents, const Range& range, Form form,
                            Arithmetic arithmetic, const SievePolicy& policy) {
  Planner planner(range, form, policy);
  const auto with_power_up_to = [&](u64 limit) -> size_t {
    const auto within = [&](u64 exponent) { return form.power(exponent) <= limit; };
    return std::ranges::partition_point(exponents, within) - exponents.begin();
  };
  const std::span<const u64> short_powers = exponents.first(with_power_up_to(kMaxU64));
  // The FP64 ladders need an odd power.
  const size_t integer_count = arithmetic == Arithmetic::kFp64 && form != Form::kFermat
                                   ? with_power_up_to(kFirstFp64Exponent - 1)
                                   : short_powers.size();
  planner.add_stages(kIntegerBands, short_powers.first(integer_count));
  planner.add_stages(kFp64Bands, short_powers.subspan(integer_count));
  planner.add_stages(kLongPowerBands, exponents.subspan(short_powers.size()));
  planner.add_stages(kWideBands, exponents);
  return planner;
}

Planner Planner::for_stepper(Interval<u128> divisors, const SievePolicy& policy) {
  Planner planner({Range::Axis::kDivisor, {divisors.first, divisors.last}}, Form::kComposite,
                  policy);
  // Primes past the square root strike nothing new.
  const double root = std::sqrt(static_cast<double>(divisors.last));
  if (2 * root < policy.max_limit) planner.policy_.max_limit = static_cast<u32>(2 * root);
  planner.add_stages(kStepperBands, kEveryOddDivisor);
  return planner;
}

void Planner::add_stages(std::span<const Band> bands, std::span<const u64> exponents) {
  if (exponents.empty()) return;
  const Interval<u256> hull =
      divisor_hull({{{exponents.front(), exponents.back()}}, range_, form_});
  for (const Band& band : bands) {
    const auto divisors = intersect(hull, Range::bits(band.low_bits, band.high_bits).span);
    // No exponent has a smaller divisor than the first one has at k = 1.
    if (divisors && form_.divisor(1, exponents.front()) <= divisors->last) {
      stages_.push_back({band, {Range::Axis::kDivisor, *divisors}, exponents});
    }
  }
}

// The window starts at the first k that is left.
void Planner::add_runs(Batch& batch, const Window& window, u64 k_count) const {
  const u32 wheel = batch.wheel;
  const u32 period = 2 * wheel;  // q modulo this decides a class
  const u32 step = narrow_remainder(step_of(window), period);
  const bool odd_k_only = form_.odd_k_only();
  u32 q = narrow_remainder(window.first, period);
  for (u32 offset = 0; offset < wheel && offset < k_count; ++offset, q = (q + step) % period) {
    if ((classes_mod_8_ >> q % 8 & 1) == 0) continue;
    if (odd_k_only && (k_left_->first.word(0) + offset) % 2 == 0) continue;
    const bool struck = std::ranges::any_of(
        kWheelPrimes, [&](u32 prime) { return wheel % prime == 0 && q % prime == 0; });
    if (struck) continue;
    if (strand_ && wheel % 3 == 0 && strand_of({window.exponent, q}) != strand_) continue;
    const auto length = static_cast<u32>((k_count - offset + wheel - 1) / wheel);
    batch.runs.push_back({static_cast<u32>(batch.windows.size()), offset, length});
    batch.longest_run = std::max(batch.longest_run, length);
  }
  batch.windows.push_back(window);
}

// Moves on to the next exponent of the current stage that has any k in its band.
bool Planner::find_work() {
  Stage& stage = stages_.back();
  while (!k_left_ && !stage.exponents.empty()) {
    k_left_ = k_interval(stage.divisors, stage.exponents.front(), form_);
    if (k_left_ && range_.axis == Range::Axis::kK) k_left_ = intersect(*k_left_, range_.span);
    if (!k_left_) stage.exponents = stage.exponents.subspan(1);
  }
  return k_left_.has_value();
}

// Equal windows, so that the last is not a sliver with a shallow sieve.
u64 Planner::window_size() const {
  const u256 left = k_left_->last - k_left_->first + 1;
  const auto most = static_cast<u64>(
      std::clamp(policy_.max_k, 1.0, static_cast<double>(policy_.max_run_length) * kMaxWheel));
  if (left <= most) return static_cast<u64>(left);
  const u256 windows = (left + most - 1) / most;
  return static_cast<u64>((left + windows - 1) / windows);
}

Planner::Shape Planner::shape_of(const Window& window, u64 k_count) const {
  const u64 worthwhile = std::bit_floor(std::max<u64>(k_count / policy_.k_per_limit, 128));
  u64 limit = std::min<u64>(worthwhile, policy_.max_limit);
  // Nothing may strike a q that is itself a sieving prime, or a wheel prime.
  const u256 first = to_u256(window.first);
  if (first <= limit) limit = std::bit_floor(static_cast<u64>(first) - 1);
  const bool past_wheel_primes = first > kWheelPrimes[std::size(kWheelPrimes) - 1];

  u32 wheel = kWheels[0];
  for (const u32 larger : kWheels) {
    const bool too_long = k_count > u64{wheel} * policy_.max_run_length;
    const bool long_enough =
        k_count / larger >= std::max<u64>(limit / policy_.limit_per_bit, kShortestWheelRun);
    if (too_long || (long_enough && past_wheel_primes)) wheel = larger;
  }
  // A long window may have forced a wheel whose runs are too short for so many primes.
  const u64 longest_limit =
      std::max<u64>(k_count / wheel, kShortestWheelRun) * policy_.limit_per_bit;
  limit = std::min(limit, std::bit_floor(longest_limit));
  assert(past_wheel_primes || wheel == kWheels[0]);  // the first band has under 2^7 k
  return {wheel, static_cast<u32>(limit), bit_length(k_count / wheel)};
}

std::optional<Batch> Planner::next() {
  while (!stages_.empty() && !find_work()) stages_.pop_back();
  if (stages_.empty()) return std::nullopt;

  Stage& stage = stages_.back();
  Batch batch;
  batch.band = stage.band;
  std::optional<Shape> shape;
  for (double k_total = 0; find_work();) {
    const u64 p = stage.exponents.front();
    const Window window{to_wide(k_left_->first * form_.step(p) + 1), p, form_.kind()};
    const u64 k_count = window_size();
    const Shape wanted = shape_of(window, k_count);
    k_total += static_cast<double>(k_count);
    if (shape) {
      const size_t roots_each = wanted.sieve_limit / 8 + 64;  // more than there are moduli
      if (wanted != *shape || k_total > policy_.max_k || batch.runs.size() >= policy_.max_runs ||
          (batch.windows.size() + 1) * roots_each > policy_.max_roots) {
        break;
      }
    }
    shape = wanted;
    batch.wheel = wanted.wheel;
    batch.sieve_limit = wanted.sieve_limit;
    add_runs(batch, window, k_count);

    if (k_left_->last - k_left_->first < k_count) {
      k_left_.reset();
      stage.exponents = stage.exponents.subspan(1);
    } else {
      k_left_->first += k_count;
    }
  }
  return batch;
}

}  // namespace bydiv
