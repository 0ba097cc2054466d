// Numbers of any size, as GMP's integers: conversions from and to ours, and a primality test.
#pragma once

#include <gmpxx.h>

#include <array>

#include "common/math/u256.h"

namespace bydiv {

inline mpz_class to_big(const u256& value) {
  const std::array words{value.word(0), value.word(1), value.word(2), value.word(3)};
  mpz_class big;
  mpz_import(big.get_mpz_t(), words.size(), -1, sizeof(u64), 0, 0, words.data());
  return big;
}

[[nodiscard]] inline bool fits_u128(const mpz_class& n) {
  return mpz_sizeinbase(n.get_mpz_t(), 2) <= 128;
}
[[nodiscard]] inline bool fits_u256(const mpz_class& n) {
  return mpz_sizeinbase(n.get_mpz_t(), 2) <= 256;
}

// Requires 0 <= big < 2^256.
inline u256 from_big(const mpz_class& big) {
  static_assert(GMP_LIMB_BITS == 64);
  const auto half = [&](int limb) {
    return u128{mpz_getlimbn(big.get_mpz_t(), limb + 1)} << 64 |
           mpz_getlimbn(big.get_mpz_t(), limb);
  };
  return u256::of_halves(half(2), half(0));
}

// As is_prime(), for a number of any size.
[[nodiscard]] bool is_big_prime(const mpz_class& n);

}  // namespace bydiv
