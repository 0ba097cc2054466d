// What is being factored. Everything that depends on the kind of number is asked of this type:
// which exponents it takes, the shape of a divisor, the residue that marks a factor, and its
// printed name.
#pragma once

#include <optional>
#include <string>

#include "common/math/integers.h"

namespace bydiv {

class Form {
 public:
  // The values are stored in databases.
  enum Kind : u8 {
    kMersenne,   // 2^p - 1 for a prime p. Every factor is 2kp + 1, and 1 or 7 mod 8.
    kComposite,  // 2^n - 1 for any n. A factor may be any odd prime.
  };

  constexpr Form(Kind kind = kMersenne) : kind_(kind) {}
  [[nodiscard]] constexpr Kind kind() const { return kind_; }
  friend constexpr bool operator==(Form, Form) = default;

  // Whether a span of exponents stands for its primes only, or for all its integers.
  [[nodiscard]] bool prime_exponents() const { return kind_ != kComposite; }
  [[nodiscard]] bool takes_exponent(u64 exponent) const;

  // Whether every factor is k * step(exponent) + 1 for some k >= 1.
  [[nodiscard]] bool has_k() const { return kind_ != kComposite; }
  [[nodiscard]] u128 step(u64 exponent) const { return u128{exponent} * 2; }
  // The divisor at k, or the largest number there is if that would overflow.
  [[nodiscard]] u128 divisor(u128 k, u64 exponent) const;
  // The largest k whose divisor is at most q, for q >= 1.
  [[nodiscard]] u128 last_k(u128 q, u64 exponent) const { return (q - 1) / step(exponent); }
  // The k whose divisor is q, if there is one.
  [[nodiscard]] std::optional<u128> k_of(u128 q, u64 exponent) const;

  // Whether a factor can be in q's class mod 8.
  [[nodiscard]] bool allows_mod_8(u128 q) const;
  // 1 exactly if q divides the number; otherwise it is spread evenly below q. Requires q > 1.
  [[nodiscard]] u128 residue(u128 q, u64 exponent) const;
  // The number itself, if it fits.
  [[nodiscard]] std::optional<u128> value(u64 exponent) const;

  // Such as "M66362159".
  [[nodiscard]] std::string name(u64 exponent) const;

 private:
  Kind kind_;
};

}  // namespace bydiv
