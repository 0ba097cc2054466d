// Powers modulo an odd number of up to 64 bits, without a division in the loop. The host checks
// every factor several times, and the primality of its exponent too, so these set the pace of a
// sweep.
#pragma once

#include <cassert>

#include "common/math/integers.h"

namespace bydiv {

// base^exponent mod m, for odd m. It works on residues times 2^64 (Montgomery's form).
[[nodiscard]] constexpr u64 pow_mod_odd(u64 base, u64 exponent, u64 m) {
  assert(m % 2 == 1);
  u64 inverse = m;  // of m, mod 2^64: right in 3 bits, and each step doubles them
  for (int step = 0; step < 5; ++step) inverse *= 2 - m * inverse;

  // a * b / 2^64 mod m, for a and b below m. The product and the multiple of m have the same low
  // word, and both high words are below m, so their difference lies between -m and m.
  const auto multiply = [m, inverse](u64 a, u64 b) {
    const u128 product = u128{a} * b;
    const u64 quotient = static_cast<u64>(product) * inverse;
    const auto high = static_cast<u64>(product >> 64);
    const auto multiple = static_cast<u64>(u128{quotient} * m >> 64);
    return high - multiple + (high < multiple ? m : 0);
  };

  // From the lowest bit up, so that the squares need not wait for the result.
  auto square = static_cast<u64>((u128{base} << 64) % m);
  u64 result =
      1 % m;  // stays out of Montgomery's form: each product with `square` cancels its 2^64
  for (; exponent != 0; exponent >>= 1) {
    const u64 product = multiply(result, square);
    result = exponent % 2 == 1 ? product : result;
    square = multiply(square, square);
  }
  return result;
}

}  // namespace bydiv
