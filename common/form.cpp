#include "common/form.h"

#include <fmt/format.h>

#include "common/math/modular.h"
#include "common/math/primality.h"

namespace bydiv {

bool Form::takes_exponent(u64 exponent) const { return !prime_exponents() || is_prime(exponent); }

u128 Form::divisor(u128 k, u64 exponent) const {
  return k > last_k(kMaxU128, exponent) ? kMaxU128 : k * step(exponent) + 1;
}

std::optional<u128> Form::k_of(u128 q, u64 exponent) const {
  const u128 k = last_k(q, exponent);
  return k * step(exponent) + 1 == q ? std::optional(k) : std::nullopt;
}

bool Form::allows_mod_8(u128 q) const { return has_k() ? q % 8 == 1 || q % 8 == 7 : q % 2 == 1; }

u128 Form::residue(u128 q, u64 exponent) const { return pow2_mod(exponent, q); }

std::optional<u128> Form::value(u64 exponent) const {
  return exponent <= 128 ? std::optional(all_ones(static_cast<int>(exponent))) : std::nullopt;
}

std::string Form::name(u64 exponent) const { return fmt::format("M{}", exponent); }

}  // namespace bydiv
