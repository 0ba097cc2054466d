// Integers modulo the prime of the curve secp256k1, m = 2^256 - c with c = 2^32 + 977.
#pragma once

#include "common/math/integers.h"
#include "kernels/host_device.h"

namespace bydiv::auxiliary {

// An integer modulo m, in four limbs with the lowest first. It is always below m, so equal values
// have equal limbs.
struct alignas(16) Element {
  u64 limbs[4];
};

namespace field {

inline constexpr u64 kC = (u64{1} << 32) + 977;

// x += small, modulo 2^256. Returns the carry.
BYDIV_HD u64 add_small(Element& x, u128 small) {
  const u128 low = u128{x.limbs[1]} << 64 | x.limbs[0];
  const u128 high = u128{x.limbs[3]} << 64 | x.limbs[2];
  const u128 new_low = low + small;
  const u128 new_high = high + (new_low < low);
  x = {{static_cast<u64>(new_low), static_cast<u64>(new_low >> 64), static_cast<u64>(new_high),
        static_cast<u64>(new_high >> 64)}};
  return new_high < high;
}

// (carry * 2^256 + x) mod m, for a value below 2m. Subtracting m is adding c modulo 2^256.
BYDIV_HD Element normalize(Element x, u64 carry) {
  const bool too_large =
      (carry != 0) | (((x.limbs[3] & x.limbs[2] & x.limbs[1]) == kMaxU64) & (x.limbs[0] >= 0 - kC));
  add_small(x, too_large ? kC : 0);
  return x;
}

// A product of 512 bits modulo m, by 2^256 = c (mod m).
BYDIV_HD Element reduce(const u64 (&product)[8]) {
  Element x;
  u128 sum = 0;
  BYDIV_UNROLL
  for (int i = 0; i < 4; ++i) {
    sum += u128{product[i + 4]} * kC + product[i];  // below 2^98
    x.limbs[i] = static_cast<u64>(sum);
    sum >>= 64;
  }
  // sum <= c now, so x + sum * c < 2^256 + 2^66 < 2m.
  const u64 carry = add_small(x, u128{static_cast<u64>(sum)} * kC);
  return normalize(x, carry);
}

}  // namespace field

BYDIV_HD bool operator==(const Element& a, const Element& b) {
  return ((a.limbs[0] ^ b.limbs[0]) | (a.limbs[1] ^ b.limbs[1]) | (a.limbs[2] ^ b.limbs[2]) |
          (a.limbs[3] ^ b.limbs[3])) == 0;
}

BYDIV_HD Element operator+(const Element& a, const Element& b) {
  Element x;
  u128 sum = 0;
  BYDIV_UNROLL
  for (int i = 0; i < 4; ++i) {
    sum += u128{a.limbs[i]} + b.limbs[i];
    x.limbs[i] = static_cast<u64>(sum);
    sum >>= 64;
  }
  return field::normalize(x, static_cast<u64>(sum));
}

BYDIV_HD Element operator-(const Element& a, const Element& b) {
  Element x;
  i128 difference = 0;
  BYDIV_UNROLL
  for (int i = 0; i < 4; ++i) {
    difference += i128{a.limbs[i]} - b.limbs[i];
    x.limbs[i] = static_cast<u64>(difference);
    difference >>= 64;
  }
  // After a borrow add m, which is subtracting c modulo 2^256.
  difference = -i128{static_cast<u64>(difference) & field::kC};
  BYDIV_UNROLL
  for (u64& limb : x.limbs) {
    difference += limb;
    limb = static_cast<u64>(difference);
    difference >>= 64;
  }
  return x;
}

BYDIV_HD Element operator-(const Element& a) { return Element{} - a; }

BYDIV_HD Element operator*(const Element& a, const Element& b) {
  u64 product[8] = {};
  BYDIV_UNROLL
  for (int i = 0; i < 4; ++i) {
    u64 carry = 0;
    BYDIV_UNROLL
    for (int j = 0; j < 4; ++j) {
      const u128 sum = u128{a.limbs[i]} * b.limbs[j] + product[i + j] + carry;  // at most 2^128 - 1
      product[i + j] = static_cast<u64>(sum);
      carry = static_cast<u64>(sum >> 64);
    }
    product[i + 4] = carry;
  }
  return field::reduce(product);
}

// A routine of its own would gain nothing: compilers notice that six of the limb products occur
// twice.
BYDIV_HD Element square(const Element& a) { return a * a; }

// a^(m - 2), which is 1/a unless a is 0, in 255 squarings and 15 multiplications. In binary, m - 2
// is 223 ones, a zero, 22 ones and 0000101101.
BYDIV_HD Element invert(const Element& a) {
  // Step i squares x kShift[i] times, and multiplies it by the value that x had before step
  // kEarlier[i]. The first eleven steps raise a to powers that are, in binary, 2, 3, 6, 9, 11, 22,
  // 44, 88, 176, 220 and 223 ones.
  constexpr int kSteps = 15;
  constexpr u8 kShift[kSteps] = {1, 1, 3, 3, 2, 11, 22, 44, 88, 44, 3, 23, 5, 3, 2};
  constexpr u8 kEarlier[kSteps] = {0, 0, 2, 2, 1, 5, 6, 7, 8, 7, 2, 6, 0, 1, 0};
  Element powers[kSteps];
  Element x = a;
  BYDIV_NO_UNROLL
  for (int step = 0; step < kSteps; ++step) {
    powers[step] = x;
    BYDIV_NO_UNROLL
    for (int left = kShift[step]; left > 0; --left) x = square(x);
    x = x * powers[kEarlier[step]];
  }
  return x;
}

}  // namespace bydiv::auxiliary
