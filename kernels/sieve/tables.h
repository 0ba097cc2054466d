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

// The products of the kPatternCount patterns, then the primes from 131 up, as far as was needed.
class SieveModuli {
 public:
  // The moduli whose primes are at most `limit`: none, if that leaves out a pattern's prime. Ends
  // the life of earlier results.
  [[nodiscard]] std::span<const u32> up_to(u32 limit);

 private:
  std::vector<u32> moduli_;
  u32 limit_ = 0;
};

// The position in `moduli` of the first single prime above `limit`.
[[nodiscard]] u32 moduli_up_to(std::span<const u32> moduli, u32 limit);

}  // namespace bydiv
