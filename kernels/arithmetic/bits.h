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
// a - b. Given the same subtraction in two branches, nvcc does it where they join, and must first
// copy b to a common register. Another `kBranch` in each keeps it in place.
template <int kBranch>
BYDIV_HD u32 difference_here(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  u32 result;
  asm("sub.u32 %0, %1, %2; // %3" : "=r"(result) : "r"(a), "r"(b), "n"(kBranch));
  return result;
#else
  return a - b;
#endif
}
BYDIV_HD u32 high_product(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return static_cast<u32>(u64{a} * b >> 32);
#endif
}
// The low half of `halves` times the lowest of `bytes`, plus its high half times the next.
BYDIV_HD u32 weighed_halves(u32 halves, u32 bytes) {
#ifdef __CUDA_ARCH__
  return __dp2a_lo(halves, bytes, 0U);
#else
  return halves % 65536 * (bytes % 256) + (halves >> 16) * (bytes >> 8 & 255);
#endif
}
// 1 << position % 32
BYDIV_HD u32 bit_at(u32 position) {
#ifdef __CUDA_ARCH__
  u32 result;
  asm("bmsk.wrap.b32 %0, %1, 1;" : "=r"(result) : "r"(position));
  return result;
#else
  return 1U << position % 32;
#endif
}
// a - (b >> 24)
BYDIV_HD u32 less_top_byte(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  u32 result;
  asm("dp4a.u32.s32 %0, %1, 0xFF000000, %2;" : "=r"(result) : "r"(b), "r"(a));
  return result;
#else
  return a - (b >> 24);
#endif
}

template <class To, class From>
BYDIV_HD To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// A number modulo 2^64.
struct Words {
  u32 low;
  u32 high;

  [[nodiscard]] BYDIV_HD u64 both() const {
#ifdef __CUDA_ARCH__
    u64 result;
    asm("mov.b64 %0, {%1, %2};" : "=l"(result) : "r"(low), "r"(high));
    return result;
#else
    return u64{high} << 32 | low;
#endif
  }
  [[nodiscard]] BYDIV_HD u32 from_bit(int position) const {
    return static_cast<u32>(both() >> position);
  }
};

BYDIV_HD Words words_of(u64 value) {
  return {static_cast<u32>(value), static_cast<u32>(value >> 32)};
}

}  // namespace bydiv
