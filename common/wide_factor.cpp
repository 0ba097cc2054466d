#include "common/wide_factor.h"

#include "common/math/big.h"
#include "common/math/modular.h"
#include "common/math/primality.h"

namespace bydiv {

bool is_big_prime(const mpz_class& n) {
  if (mpz_size(n.get_mpz_t()) <= 1) return is_prime(from_big(n));
  constexpr int kBailliePswOnly = 24;  // GMP adds a Miller-Rabin round for each one above 24
  return mpz_probab_prime_p(n.get_mpz_t(), kBailliePswOnly) != 0;
}

bool divides_mersenne(u64 exponent, const mpz_class& divisor) {
  if (divisor < 3 || mpz_even_p(divisor.get_mpz_t())) return false;
  if (fits_u256(divisor)) return pow2_mod(exponent, from_big(divisor)) == 1;
  mpz_class residue = 2;
  mpz_powm_ui(residue.get_mpz_t(), residue.get_mpz_t(), exponent, divisor.get_mpz_t());
  return residue == 1;
}

bool is_mersenne_number(u64 exponent, const mpz_class& n) {
  return mpz_sizeinbase(n.get_mpz_t(), 2) == exponent && mpz_popcount(n.get_mpz_t()) == exponent;
}

Verdict check_big_factor(u64 exponent, const mpz_class& divisor) {
  if (exponent == 0 || !divides_mersenne(exponent, divisor)) return Verdict::kDoesNotDivide;
  if (is_mersenne_number(exponent, divisor)) return Verdict::kNotProper;
  return is_big_prime(divisor) ? Verdict::kValid : Verdict::kNotPrime;
}

}  // namespace bydiv
