// Decides what to believe of a claim. Every imported factor and range passes through here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/claims/claims.h"

namespace bydiv {

struct Refusal {
  std::string claim;  // a divisor, or a range
  std::string reason;
};

// Divisors that a program really searched, with every factor that it gave among them.
struct CheckedRange {
  Interval<u256> divisors;
  std::vector<u256> factors;  // ascending
};

struct CheckedClaim {
  std::vector<mpz_class> factors;  // prime and proper
  int divisors_split = 0;
  std::vector<Refusal> refusals;  // of divisors
  // For a claim with a range, one of these two is set.
  std::optional<CheckedRange> range;
  std::optional<Refusal> range_refusal;
};

// Keeps the true factors of a claim, whatever else is wrong with it.
//
// A range that entered the ledger without one of its factors would hide that factor for good. So a
// range is kept only as far as its window of k reaches, and only if the claim gives exactly as many
// distinct, true factors inside it as the program says that it found.
[[nodiscard]] CheckedClaim check_claim(const Claim& claim);

// "2^67 to 2^68".
[[nodiscard]] std::string describe_levels(int bit_lo, int bit_hi);

}  // namespace bydiv
