#include "common/wide_factor.h"

#include "common/math/big.h"
#include "common/math/modular.h"

namespace bydiv {

bool divides(Form form, u64 exponent, const mpz_class& divisor) {
  const bool wagstaff = form == Form::kWagstaff && form.takes_exponent(exponent);
  if (!wagstaff && form.family() != Form::kMersenne) return false;
  if (exponent == 0 || divisor < 3 || mpz_even_p(divisor.get_mpz_t())) return false;
  if (!wagstaff && fits_u256(divisor)) return pow2_mod(exponent, from_big(divisor)) == 1;
  // d divides (2^p + 1) / 3 exactly if 3d divides 2^p + 1.
  const mpz_class modulus = divisor * (wagstaff ? 3 : 1);
  mpz_class residue = 2;
  mpz_powm_ui(residue.get_mpz_t(), residue.get_mpz_t(), exponent, modulus.get_mpz_t());
  return wagstaff ? residue + 1 == modulus : residue == 1;
}

bool is_the_number(Form form, u64 exponent, const mpz_class& n) {
  if (form != Form::kWagstaff && form.family() != Form::kMersenne) return false;
  const mpz_class power = form == Form::kWagstaff ? mpz_class(3 * n - 1) : mpz_class(n + 1);
  return mpz_popcount(power.get_mpz_t()) == 1 && mpz_scan1(power.get_mpz_t(), 0) == exponent;
}

Verdict check_big_factor(u64 exponent, const mpz_class& divisor, Form form) {
  if (divisor > 0 && fits_u256(divisor)) return check_factor({exponent, from_big(divisor)}, form);
  if (!divides(form, exponent, divisor)) return Verdict::kDoesNotDivide;
  if (is_the_number(form, exponent, divisor)) return Verdict::kNotProper;
  return is_big_prime(divisor) ? Verdict::kValid : Verdict::kNotPrime;
}

}  // namespace bydiv
