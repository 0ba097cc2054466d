// Factors of any size. No search finds one of 2^128 or more, but imported results hold them.
#pragma once

#include <gmpxx.h>

#include "common/verifier.h"

namespace bydiv {

inline constexpr size_t kMaxFactorDigits = 1000;

[[nodiscard]] inline bool fits_u128(const mpz_class& n) {
  return mpz_sizeinbase(n.get_mpz_t(), 2) <= 128;
}

// As is_prime().
[[nodiscard]] bool is_big_prime(const mpz_class& n);

// Whether divisor > 1 and it divides 2^exponent - 1, for exponent > 0.
[[nodiscard]] bool divides_mersenne(u64 exponent, const mpz_class& divisor);

[[nodiscard]] bool is_mersenne_number(u64 exponent, const mpz_class& n);

// As check_factor().
[[nodiscard]] Verdict check_big_factor(u64 exponent, const mpz_class& divisor);

}  // namespace bydiv
