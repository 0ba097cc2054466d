#pragma once

#include <string>
#include <vector>

#include "formats/claims/claims.h"

namespace bydiv {

struct Refusal {
  std::string claim;  // a divisor, or a range
  std::string reason;
};

struct CheckedClaim {
  std::vector<mpz_class> factors;          // prime and proper
  std::vector<mpz_class> earlier_factors;  // those of Claim::also_in_range
  bool range_stands = false;               // as far as the claim itself shows
  int divisors_split = 0;
  std::vector<Refusal> refusals;
};

// Keeps the true factors of a claim, whatever else is wrong with it. Its range stands only if all
// its divisors are accounted for: a range kept without one of its factors would hide that factor.
[[nodiscard]] CheckedClaim check_claim(const Claim& claim);

[[nodiscard]] std::string describe_bits(Claim::Bits bits);

}  // namespace bydiv
