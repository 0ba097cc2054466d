#include "common/modular.h"

#include "common/big.h"

namespace bydiv {

void InitializeStandardOddPowers(u64 base, u64 m, int window_bits, OddPowers& powers) {
  assert(window_bits >= 1 && window_bits <= kMaxWindowBits);
  powers[0] = base % m;
  const u64 square = MulMod64(powers[0], powers[0], m);
  for (size_t i = 1; i < size_t{1} << (window_bits - 1); ++i) {
    powers[i] = MulMod64(powers[i - 1], square, m);
  }
}

u64 pow_mod_with_table(const OddPowers& powers, int window_bits, u64 exponent, u64 m) {
  u64 result = 1 % m;
  bool started = false;
  for (int left = bit_length(exponent); left > 0;) {
    if ((exponent >> (left - 1) & 1) == 0) {
      result = MulMod64(result, result, m);
      --left;
      continue;
    }
    // The widest window that starts and ends with a set bit.
    int width = std::min(window_bits, left);
    u64 window = exponent >> (left - width) & ((u64{1} << width) - 1);
    width -= std::countr_zero(window);
    window >>= std::countr_zero(window);
    if (started) {
      for (int i = 0; i < width; ++i) result = MulMod64(result, result, m);
      result = MulMod64(result, powers[window / 2], m);
    } else {
      result = powers[window / 2];
      started = true;
    }
    left -= width;
  }
  return result;
}

u64 pow_mod(u64 base, u64 exponent, u64 m) {
  // The width with the fewest multiplications, the table's included.
  const int window_bits = exponent >> 24 == 0 ? 2 : 3;
  OddPowers powers;
  InitializeStandardOddPowers(base, m, window_bits, powers);
  return pow_mod_with_table(powers, window_bits, exponent, m);
}

u64 Pow2ModWindowed(u64 exponent, u64 m) { return pow_mod(2, exponent, m); }

u128 pow2_mod(u64 exponent, u128 m) {
  if (m <= kMaxU64) return Pow2ModWindowed(exponent, static_cast<u64>(m));
  mpz_class result = 2;
  mpz_powm_ui(result.get_mpz_t(), result.get_mpz_t(), exponent, to_big(m).get_mpz_t());
  return from_big(result);
}

}  // namespace bydiv
