#pragma once

#include <vector>

#include "common/integers.h"

namespace bydiv {

// Exact below 2^64. Above, the Baillie-PSW test, which no known composite passes.
[[nodiscard]] bool is_prime(u128 n);

// The primes of `span`, ascending. Time and memory follow its length, however high it lies.
[[nodiscard]] std::vector<u64> primes_in(Interval<u64> span);

}  // namespace bydiv
