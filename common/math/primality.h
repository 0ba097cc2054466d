#pragma once

#include <span>
#include <vector>

#include "common/math/u256.h"

namespace bydiv {

// Exact below 2^64. Above, the Baillie-PSW test, which no known composite passes.
[[nodiscard]] bool is_prime(const u256& n);

// The primes of `span`, ascending. Time and memory follow its length, however high it lies.
[[nodiscard]] std::vector<u64> primes_in(Interval<u64> span);

// How many primes the span holds, unless it is so long or so high that counting would take seconds.
[[nodiscard]] std::optional<u64> count_primes(Interval<u64> span);

// The first number of an ascending list that is not prime. A dense list is sieved, not tested.
[[nodiscard]] std::optional<u64> first_composite(std::span<const u64> list);

}  // namespace bydiv
