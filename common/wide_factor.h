// Factors of any size. No search finds one of 2^256 or more, but imported results hold them.
#pragma once

#include "common/math/big.h"
#include "common/verifier.h"

namespace bydiv {

inline constexpr size_t kMaxFactorDigits = 1000;

// As is_prime().
[[nodiscard]] bool is_big_prime(const mpz_class& n);

// Whether divisor > 1 and it divides 2^exponent - 1, for exponent > 0.
[[nodiscard]] bool divides_mersenne(u64 exponent, const mpz_class& divisor);

[[nodiscard]] bool is_mersenne_number(u64 exponent, const mpz_class& n);

// As check_factor().
[[nodiscard]] Verdict check_big_factor(u64 exponent, const mpz_class& divisor);

}  // namespace bydiv
