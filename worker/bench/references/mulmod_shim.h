// The modular multiplication that code shared with a GPU falls back on when it has no 128-bit
// type. It is here to be measured against MulMod64; nothing else may use it.
#pragma once

#include "common/math/integers.h"

namespace bydiv::bench {

// a * b mod m, for any a and b and m > 0.
inline u64 mulmod_shim(u64 a, u64 b, u64 m) {
  constexpr u64 kLowHalf = 0xFFFF'FFFF;
  const u64 a0 = a & kLowHalf, a1 = a >> 32, b0 = b & kLowHalf, b1 = b >> 32;
  // Neither sum overflows: (2^32 - 1)^2 + 2^32 - 1 < 2^64.
  const u64 middle = a1 * b0 + (a0 * b0 >> 32);
  const u64 other_middle = a0 * b1 + (middle & kLowHalf);
  const u64 high = a1 * b1 + (middle >> 32) + (other_middle >> 32);
  const u64 low = other_middle << 32 | (a0 * b0 & kLowHalf);

  // Shifts the lowest `bits` of a word into a remainder below m.
  const auto shift_in = [m](u64 remainder, u64 word, int bits) {
    while (bits-- > 0) {
      // 2 * remainder + bit may not fit a word, so it is compared with m in two halves.
      const u64 half = remainder + (word >> bits & 1), room = m - remainder;
      remainder = half >= room ? half - room : half + remainder;
    }
    return remainder;
  };
  if (high == 0 && low < m) return low;
  return shift_in(high < m ? high : shift_in(0, high, 64), low, 64);
}

}  // namespace bydiv::bench
