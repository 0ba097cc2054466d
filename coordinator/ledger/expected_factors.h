// How many factors a block holds on average. docs/campaigns.md derives it.
#pragma once

#include "common/block.h"

namespace bydiv {

// For a range of divisors of Mersenne or Wagstaff numbers. It is about 1/b for each exponent and
// level b, except at an exponent's first few k.
[[nodiscard]] double expected_factors(const Block& block);

// The exponents of the tidy block that have a candidate at or below the end of its range.
[[nodiscard]] std::optional<Block> with_small_enough_exponents(const Block& block);

// Whether a count of factors is too low for chance, and for the error of expected_factors().
[[nodiscard]] bool is_shortfall(double found, double expected);

}  // namespace bydiv
