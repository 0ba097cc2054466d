// Bit operations for host and device. nvcc silently miscompiles device calls to <bit>.
#pragma once

#include <cassert>
#include <cstring>

#include "common/math/integers.h"
#include "kernels/host_device.h"

namespace bydiv {

BYDIV_HD int leading_zeros(u64 x) {
  assert(x != 0);
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(x));
#else
  return __builtin_clzll(x);
#endif
}

BYDIV_HD int trailing_zeros(u64 x) { return 63 - leading_zeros(x & (0 - x)); }

// The n with 2^n <= x < 2^(n + 1).
BYDIV_HD int floor_log2(u128 x) {
  const auto high = static_cast<u64>(x >> 64);
  return high != 0 ? 127 - leading_zeros(high) : 63 - leading_zeros(static_cast<u64>(x));
}

// The 32 bits of x from bit `position` up. Bits past the top of x are 0.
BYDIV_HD u32 word_at(u128 x, int position) {
  return position < 128 ? static_cast<u32>(x >> position) : 0;
}

// Integer operations, each written as one PTX instruction: the two wide products keep all 64 bits,
// and the others work modulo 2^32. Given plain C++, nvcc widens the operands of the former, and
// regroups chains of the latter, and either costs extra instructions.
BYDIV_HD u64 wide_product(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  u64 result;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(result) : "r"(a), "r"(b));
  return result;
#else
  return u64{a} * b;
#endif
}
BYDIV_HD i64 signed_wide_product(i32 a, i32 b) {
#ifdef __CUDA_ARCH__
  i64 result;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(result) : "r"(a), "r"(b));
  return result;
#else
  return i64{a} * b;
#endif
}
BYDIV_HD u32 multiply_add(u32 a, u32 b, u32 c) {
#ifdef __CUDA_ARCH__
  u32 result;
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
#else
  return a * b + c;
#endif
}
BYDIV_HD u32 word_sum(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  u32 result;
  asm("add.u32 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  return result;
#else
  return a + b;
#endif
}

template <class To, class From>
BYDIV_HD To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace bydiv
