#pragma once

#include <compare>
#include <string>
#include <vector>

#include "common/block.h"

namespace bydiv {

// A piece of GIMPS work: the factors of 2^exponent - 1 with 2^bit_lo <= q < 2^bit_hi.
struct Assignment {
  u64 exponent = 0;
  int bit_lo = 0;
  int bit_hi = 0;
  std::string id = {};                          // PrimeNet's: 32 upper-case hex digits, or empty
  std::vector<std::string> known_factors = {};  // in decimal, of any size, ascending

  [[nodiscard]] Block block() const {
    return {Exponents::one(exponent), Range::bits(bit_lo, bit_hi)};
  }

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes
  friend auto operator<=>(const Assignment&, const Assignment&) = default;
};

}  // namespace bydiv
