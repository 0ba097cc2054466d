// A number below 2^256 with the few operations that device code needs. It can only build a u256.
#pragma once

#include "common/math/u256.h"
#include "kernels/arithmetic/bits.h"

namespace bydiv {

struct Wide {
  u128 low;
  u128 high = 0;
};

inline Wide to_wide(const u256& x) { return {x.low(), x.high()}; }
BYDIV_HD u256 to_u256(const Wide& x) { return u256::of_halves(x.high, x.low); }

BYDIV_HD int floor_log2(const Wide& x) {
  return x.high != 0 ? 128 + floor_log2(x.high) : floor_log2(x.low);
}

BYDIV_HD u32 word_at(const Wide& x, int position) {
  if (position >= 128) return word_at(x.high, position - 128);
  return word_at(x.low, position) | (position > 96 ? word_at(x.high << (128 - position), 0) : 0);
}

// first + step * count, modulo 2^256.
BYDIV_HD Wide advanced(const Wide& first, const Wide& step, u32 count) {
  const u128 middle = (step.low >> 64) * count + (u128{static_cast<u64>(step.low)} * count >> 64);
  const u128 low = first.low + step.low * count;
  return {low, first.high + step.high * count + (middle >> 64) + (low < first.low ? 1 : 0)};
}

// 2^bits - less, for bits < 256. Requires less <= 2^bits.
BYDIV_HD Wide power_of_two_less(int bits, u32 less) {
  if (bits < 128) return {(u128{1} << bits) - less};
  return {u128{0} - less, (u128{1} << (bits - 128)) - (less != 0 ? 1 : 0)};
}

}  // namespace bydiv
