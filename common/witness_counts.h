// How many witnesses a block should hold, and the tests of a count against that.
// docs/witnesses.md derives the formulas.
#pragma once

#include "common/block.h"

namespace bydiv {

// If 2 is raised to less than this, the result can be so near q that residues follow a pattern.
inline constexpr u64 kFirstCountedPower = 256;

// How many of the witnesses enter the statistics. Left out are factors, exponents whose
// Form::power() is below kFirstCountedPower, and all of a composite block.
[[nodiscard]] i64 counted_witnesses(const Block& block, const Findings& findings);

// Whether skipping much of a block of one exponent would show in its count: its power is large
// enough, and few of its residues follow a pattern.
[[nodiscard]] bool has_counted_witnesses(const Block& block);

// The counted witnesses of a block are Poisson, with a mean within `slack` of `mean`.
struct Expectation {
  double mean = 0;
  double slack = 0;

  [[nodiscard]] double at_least() const { return std::max(0.0, mean - slack); }
};

// Lists the block's exponents, so it is for units, not jobs. Zero for a composite block.
[[nodiscard]] Expectation expect_witnesses(const Block& block, int witness_bits);

// ln(q) times the chance, over primes p, that q = 2kp + 1 is a prime in a class mod 8 that a factor
// can be in. Its mean over k is 1.
[[nodiscard]] double prime_weight_of_k(u64 k);

// The level at which a unit holds `fewest` witnesses or up to twice that, if it has the candidates.
[[nodiscard]] int choose_witness_bits(const Block& block, double fewest);

// Whether an honest search yields so few with a probability below `chance`.
[[nodiscard]] bool implausibly_few(i64 seen, double expected, double chance = 1e-12);

// The tests are tuned to catch a device that misses this share of its witnesses.
inline constexpr double kWatchedLoss = 0.01;

// The log of how much likelier the count is from such a device than from an honest one.
[[nodiscard]] double evidence_of_loss(i64 seen, double expected);

// A device's suspicion is the sum of that evidence, never allowed below 0 (Page's CUSUM test). With
// 1,000 witnesses a unit, an honest device reaches this limit once in 2 * 10^8 units.
inline constexpr double kSuspicionLimit = 16;

[[nodiscard]] inline double next_suspicion(double suspicion, i64 seen, double expected) {
  return std::max(0.0, suspicion + evidence_of_loss(seen, expected));
}

}  // namespace bydiv
