// Factors of any size. No search finds one of 2^256 or more, but imported results hold them.
#pragma once

#include "common/math/big.h"
#include "common/verifier.h"

namespace bydiv {

inline constexpr size_t kMaxFactorDigits = 1000;

// As the members of Form with these names, for Mersenne and Wagstaff numbers; false for any other.
// A composite divisor counts too.
[[nodiscard]] bool divides(Form form, u64 exponent, const mpz_class& divisor);
[[nodiscard]] bool is_the_number(Form form, u64 exponent, const mpz_class& n);

// As check_factor(), for a divisor of any size.
[[nodiscard]] Verdict check_big_factor(u64 exponent, const mpz_class& divisor, Form form = {});

}  // namespace bydiv
