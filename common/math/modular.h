// Modular arithmetic on the host.
#pragma once

#include <array>
#include <cassert>

#include "common/math/u256.h"

namespace bydiv {

// a * b mod m, for any a and b and m > 0: one 128-bit product and one reduction. Where many
// products share an odd modulus, odd_power.h avoids the division.
constexpr u64 MulMod64(u64 a, u64 b, u64 m) {
  assert(m != 0);
  return static_cast<u64>(u128{a} * b % m);
}

inline constexpr int kMaxWindowBits = 8;

// Entry i is base^(2i + 1) mod m. A window of w bits uses the first 2^(w-1) entries.
using OddPowers = std::array<u64, size_t{1} << (kMaxWindowBits - 1)>;

// Fills the entries that a window of 1 to kMaxWindowBits bits uses.
void InitializeStandardOddPowers(u64 base, u64 m, int window_bits, OddPowers& powers);

// base^exponent mod m by sliding windows, given InitializeStandardOddPowers(base, m, window_bits).
[[nodiscard]] u64 pow_mod_with_table(const OddPowers& powers, int window_bits, u64 exponent, u64 m);

// base^exponent mod m, for m > 0.
[[nodiscard]] u64 pow_mod(u64 base, u64 exponent, u64 m);

// 2^exponent mod m, for m > 0.
[[nodiscard]] u64 Pow2ModWindowed(u64 exponent, u64 m);

// 2^exponent mod m, for m > 0: in machine words up to 64 bits, by GMP above.
[[nodiscard]] u256 pow2_mod(const u256& exponent, const u256& m);

}  // namespace bydiv
