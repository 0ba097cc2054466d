// The sieve's moduli and patterns. They depend on no exponent.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/sieve/phase.h"

namespace bydiv {

struct Patterns {
  std::vector<u64> words;                       // two to a quad
  std::array<u32, kPatternCount> first_quad{};  // each pattern runs a whole tile past its period
};

[[nodiscard]] const Patterns& sieve_patterns();

// The list of sieving moduli: the product of each pattern's primes, then the single primes from 131
// up. It grows on demand.
class SieveModuli {
 public:
  // The moduli for sieving with the primes up to `limit`. It is empty if `limit` is below 127, as
  // the patterns are used all or not at all. A call invalidates the spans that earlier calls
  // returned.
  [[nodiscard]] std::span<const u32> up_to(u32 limit);

 private:
  std::vector<u32> moduli_;
  u32 limit_ = 0;
};

// The position in `moduli` of the first single prime above `limit`.
[[nodiscard]] u32 moduli_up_to(std::span<const u32> moduli, u32 limit);

}  // namespace bydiv
