#include "coordinator/jobs/level_order.h"

#include <algorithm>
#include <cmath>

namespace bydiv {
namespace {

// A campaign of up to this many exponents takes no two levels together: that would save too little.
constexpr double kFewExponents = 1000;

// Starting on an exponent takes the hosts about this long, and never less than so many k would.
// Levels with fewer k are taken together: first up to 2^kFirstStepBits, then kLaterStepBits at a
// time.
constexpr double kSecondsToStartExponent = 2e-6;
constexpr int kFewestKBits = 12;
constexpr int kFirstStepBits = 8;
constexpr int kLaterStepBits = 4;
constexpr int kFirstCompositeStepBits = 12;

// A step that takes longer than this is split into bands of exponents, the largest first. Within
// one band, the exponents differ by at most one part in kBandParts.
constexpr double kBriefSeconds = 0.05;
constexpr u64 kBandParts = 5;

// The length in bits of the last position of the block's first step.
int step_end_bits(const Job& job, const Block& block, double speed) {
  const int level = bit_length(block.range.span.first);
  if (!block.form.has_k()) return std::max(level, kFirstCompositeStepBits);
  const auto bits_of_k_1 = [&](u64 p) {
    return block.range.axis == Range::Axis::kK ? 1 : bit_length(block.form.step(p));
  };
  if (job.spec.is_campaign() && job.exponent_count <= kFewExponents) {
    return std::max(level, bits_of_k_1(block.exponents.span.first));
  }
  const int base = bits_of_k_1(block.exponents.span.last) - 1;
  const int k_bits = std::max(level - base, kFirstStepBits);
  const int cheap_bits =
      std::max(kFewestKBits, std::ilogb(1 + speed * kSecondsToStartExponent) + 1);
  const int rounded = (k_bits + kLaterStepBits - 1) / kLaterStepBits * kLaterStepBits;
  return base + std::max(k_bits, std::min(rounded, cheap_bits));
}

}  // namespace

int turn_of(const JobSpec& spec, const Block& block) {
  if (!spec.ends_after_factor()) return 0;
  // The largest exponent has the fewest candidates in a level.
  const u64 p = block.exponents.span.last;
  const auto k = block.form.has_k() ? k_interval(block.range, p, block.form) : std::nullopt;
  if (!k) return block.form.has_k() ? 0 : kTurnsInLevel * bit_length(block.range.span.first);
  const auto cost_through = [&](const u256& last) {
    return cost({Exponents::one(p), {Range::Axis::kK, {k->first, last}}, block.form},
                Method::kLadder);
  };
  // The level from 2^b has a factor with a chance of 1/b, and as many k as lie below it.
  const double level_cost = cost_through(k->first * 2) - cost_through(k->first);
  const int bits = bit_length(block.form.divisor(k->first, p));
  return static_cast<int>(kTurnsInLevel * std::log2(1 + std::max(level_cost, 0.0) * bits));
}

std::optional<Halves> split_off_step(const Job& job, const Block& block, double speed) {
  // One exponent is searched upwards anyway, and a factor shortens its leases.
  if (!job.spec.ends_after_factor() || (is_single(block) && !job.spec.is_campaign())) {
    return std::nullopt;
  }
  const int end_bits = std::min(step_end_bits(job, block, speed), kMaxDivisorBits);
  Halves by_level = split_after(block, Cut::kRange, u256::ones(end_bits));

  const auto [first, last] = block.exponents.span;
  const u64 below_band = last - last / kBandParts - 1;
  const Block& step = by_level.head.value();
  if (block.form.has_k() && block.range.axis == Range::Axis::kDivisor && first <= below_band &&
      cost(step, job.spec.method_for(step)) > speed * kBriefSeconds) {
    return split_after(block, Cut::kExponents, below_band);
  }
  return by_level.tail ? std::optional(std::move(by_level)) : std::nullopt;
}

}  // namespace bydiv
