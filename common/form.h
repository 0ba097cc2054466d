// What is being factored. Everything that depends on the kind of number is asked of this type:
// which exponents it takes, the shape of a divisor, the residue that marks a factor, and its
// printed name. docs/number-forms.md describes the forms.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/math/u256.h"

namespace bydiv {

// Every divisor is below 2 to this power.
inline constexpr int kMaxDivisorBits = 256;

class Form {
 public:
  // The values are stored in databases, and sent in messages.
  enum Kind : u8 {
    kMersenne,   // 2^p - 1 for a prime p. Every factor is 2kp + 1, and 1 or 7 mod 8.
    kComposite,  // 2^n - 1 for any n. A factor may be any odd prime.
    kWagstaff,   // (2^p + 1) / 3 for an odd prime p. Every factor is 2kp + 1, and 1 or 3 mod 8.
    // 2^M - 1 for the prime M = 2^p - 1, where the exponent is p: 89, 107 or 127. A smaller M fits
    // in 64 bits, and is an ordinary Mersenne exponent. Every factor is 2kM + 1.
    kDoubleMersenne,
    // Every 2^(2^m) + 1 at once. The exponent is the n of a divisor k * 2^n + 1 with an odd k.
    kFermat,
  };
  static constexpr int kKinds = 5;

  constexpr Form(Kind kind = kMersenne) : kind_(kind) {}
  [[nodiscard]] constexpr Kind kind() const { return kind_; }
  friend constexpr bool operator==(Form, Form) = default;

  // The form under which users see the numbers: kComposite is a way to search Mersenne numbers.
  [[nodiscard]] Form family() const { return kind_ == kComposite ? kMersenne : kind_; }
  // The family in options and in output: "mersenne", "wagstaff", "double-mersenne" or "fermat".
  [[nodiscard]] std::string_view word() const;

  // Whether a span of exponents stands for primes only, or for all its integers.
  [[nodiscard]] bool prime_exponents() const { return kind_ != kComposite && kind_ != kFermat; }
  // The smallest and the largest exponent.
  [[nodiscard]] Interval<u64> exponent_limits() const;
  [[nodiscard]] bool takes_exponent(u64 exponent) const;
  // As takes_exponent(), but without the primality test: the caller vouches for that.
  [[nodiscard]] bool takes_listed(u64 exponent) const;

  // Whether every factor is k * step(exponent) + 1 for some k >= 1.
  [[nodiscard]] bool has_k() const { return kind_ != kComposite; }
  // Whether only the odd k belong to an exponent.
  [[nodiscard]] bool odd_k_only() const { return kind_ == kFermat; }
  [[nodiscard]] u256 step(u64 exponent) const;
  // The divisor at k, or the largest number there is if that would overflow.
  [[nodiscard]] u256 divisor(const u256& k, u64 exponent) const;
  // The largest k whose divisor is at most q, for q >= 1.
  [[nodiscard]] u256 last_k(const u256& q, u64 exponent) const { return (q - 1) / step(exponent); }
  // The k whose divisor is q, if the exponent has one.
  [[nodiscard]] std::optional<u256> k_of(const u256& q, u64 exponent) const;

  // Whether a factor can be in q's class mod 8.
  [[nodiscard]] bool allows_mod_8(const u256& q) const;
  // The power to which 2 is raised to test a divisor: p, 2^p - 1, or 2^(n-1) for Fermat numbers.
  [[nodiscard]] u256 power(u64 exponent) const;
  // Whether a factor makes that power of 2 equal to -1, and not to 1.
  [[nodiscard]] bool tests_minus_one() const { return kind_ == kWagstaff; }
  // That power of 2 modulo q, negated if tests_minus_one(). It is 1 for every factor, and otherwise
  // spread evenly below q. Requires q > 1.
  [[nodiscard]] u256 residue(const u256& q, u64 exponent) const;
  // Whether a prime q divides the number, or one of the Fermat numbers.
  [[nodiscard]] bool divides(const u256& q, u64 exponent) const;
  // Whether q, which divides the number, is all of it.
  [[nodiscard]] bool is_the_number(const u256& q, u64 exponent) const;
  // The number itself, if the exponent names one number and it fits.
  [[nodiscard]] std::optional<u256> value(u64 exponent) const;

  // Such as "M66362159", "W1000003", "MM127" or, for the Fermat divisors of one n, "k*2^33+1".
  [[nodiscard]] std::string name(u64 exponent) const;
  // The number that a factor q divides: as name(), but such as "F31" for a Fermat number.
  [[nodiscard]] std::string number_of(const u256& q, u64 exponent) const;
  // What tables show as a factor's exponent: p, or 2^p - 1 for MMp, or the m of a Fermat number.
  [[nodiscard]] u256 shown_exponent(const u256& q, u64 exponent) const;

 private:
  Kind kind_;
};

}  // namespace bydiv
