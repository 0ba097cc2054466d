#include "common/math/modular.h"

#include "common/math/big.h"
#include "common/math/odd_power.h"
#include "common/math/windowed_power.h"

namespace bydiv {

void InitializeStandardOddPowers(u64 base, u64 m, int window_bits, OddPowers& powers) {
  fill_odd_powers<MulMod64>(base, m, window_bits, powers);
}

u64 pow_mod_with_table(const OddPowers& powers, int window_bits, u64 exponent, u64 m) {
  return power_by_windows<MulMod64>(powers, window_bits, exponent, m);
}

u64 pow_mod(u64 base, u64 exponent, u64 m) { return windowed_power<MulMod64>(base, exponent, m); }

u64 Pow2ModWindowed(u64 exponent, u64 m) { return pow_mod(2, exponent, m); }

u256 pow2_mod(const u256& exponent, const u256& m) {
  if (m <= kMaxU64 && exponent <= kMaxU64) {
    const auto power = static_cast<u64>(exponent), modulus = static_cast<u64>(m);
    return modulus % 2 == 1 ? pow_mod_odd(2, power, modulus) : Pow2ModWindowed(power, modulus);
  }
  mpz_class result = 2;
  mpz_powm(result.get_mpz_t(), result.get_mpz_t(), to_big(exponent).get_mpz_t(),
           to_big(m).get_mpz_t());
  return from_big(result);
}

}  // namespace bydiv
