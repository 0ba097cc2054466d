// The bodies of modular.h's powers, over any multiply(a, b, m). Only the benchmark passes another
// than MulMod64.
#pragma once

#include "common/math/modular.h"

namespace bydiv {

template <auto kMultiply>
void fill_odd_powers(u64 base, u64 m, int window_bits, OddPowers& powers) {
  assert(window_bits >= 1 && window_bits <= kMaxWindowBits);
  powers[0] = base % m;
  const u64 square = kMultiply(powers[0], powers[0], m);
  for (size_t i = 1; i < size_t{1} << (window_bits - 1); ++i) {
    powers[i] = kMultiply(powers[i - 1], square, m);
  }
}

template <auto kMultiply>
u64 power_by_windows(const OddPowers& powers, int window_bits, u64 exponent, u64 m) {
  u64 result = 1 % m;
  bool started = false;
  for (int left = bit_length(exponent); left > 0;) {
    if ((exponent >> (left - 1) & 1) == 0) {
      result = kMultiply(result, result, m);
      --left;
      continue;
    }
    // The widest window that starts and ends with a set bit.
    int width = std::min(window_bits, left);
    u64 window = exponent >> (left - width) & ((u64{1} << width) - 1);
    width -= std::countr_zero(window);
    window >>= std::countr_zero(window);
    if (started) {
      for (int i = 0; i < width; ++i) result = kMultiply(result, result, m);
      result = kMultiply(result, powers[window / 2], m);
    } else {
      result = powers[window / 2];
      started = true;
    }
    left -= width;
  }
  return result;
}

template <auto kMultiply>
u64 windowed_power(u64 base, u64 exponent, u64 m) {
  // The width with the fewest multiplications, the table's included.
  const int window_bits = exponent >> 24 == 0 ? 2 : 3;
  OddPowers powers;
  fill_odd_powers<kMultiply>(base, m, window_bits, powers);
  return power_by_windows<kMultiply>(powers, window_bits, exponent, m);
}

}  // namespace bydiv
