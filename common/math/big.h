// Conversions between u128 and GMP's integers.
#pragma once

#include <gmpxx.h>

#include "common/math/integers.h"

namespace bydiv {

inline mpz_class to_big(u128 value) {
  mpz_class big;
  mpz_import(big.get_mpz_t(), 1, -1, sizeof value, 0, 0, &value);
  return big;
}

// Requires 0 <= big < 2^128.
inline u128 from_big(const mpz_class& big) {
  static_assert(GMP_LIMB_BITS == 64);
  return u128{mpz_getlimbn(big.get_mpz_t(), 1)} << 64 | mpz_getlimbn(big.get_mpz_t(), 0);
}

}  // namespace bydiv
