// Divisors of Mersenne numbers as other programs report them: of any size, and perhaps composite.
#pragma once

#include <gmpxx.h>

#include <string_view>
#include <vector>

#include "common/math/integers.h"

namespace bydiv {

// Parses up to kMaxFactorDigits decimal digits, or any number that parse_number() takes. Throws
// InputError, naming the value as `what`.
[[nodiscard]] mpz_class parse_divisor(std::string_view text, std::string_view what);

struct SplitDivisor {
  std::vector<mpz_class> primes;  // ascending, without repeats
  bool complete = true;           // false if a composite part resisted
};

// The prime factors of `divisor`, which divides 2^exponent - 1, as far as a fraction of a second
// finds them: nearly always those with k below 2^28, and what remains if that is prime.
[[nodiscard]] SplitDivisor split_divisor(u64 exponent, const mpz_class& divisor);

}  // namespace bydiv
