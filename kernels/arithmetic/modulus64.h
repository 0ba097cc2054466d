// Integer arithmetic modulo any q of up to 64 bits, and the powers of two built on it.
//
// A modulus type supplies a cached q, an encoding of residues that keeps their order, and
// multiply() and shift() in place. Modulus64 is the one for GPUs; the CPU engine has its own, on
// MulMod64.
#pragma once

#include "kernels/arithmetic/bits.h"

namespace bydiv {

// Divides by multiplying with a cached reciprocal (Möller and Granlund's two-by-one division). Both
// q and its residues are held shifted up, so that q's top bit is set.
class Modulus64 {
 public:
  // Requires q >= 2.
  BYDIV_HD explicit Modulus64(u64 q)
      : shift_(leading_zeros(q)),
        divisor_(q << shift_),
        reciprocal_(static_cast<u64>(kMaxU128 / divisor_)) {}  // the quotient's bit 64 is implied

  // Requires value < q.
  [[nodiscard]] BYDIV_HD u64 encode(u64 value) const { return value << shift_; }
  [[nodiscard]] BYDIV_HD u64 decode(u64 residue) const { return residue >> shift_; }

  // residue = residue * factor mod q, for encoded residues.
  BYDIV_HD void multiply(u64& residue, u64 factor) const {
    const u128 product = u128{residue} * decode(factor);
    residue = remainder(static_cast<u64>(product >> 64), static_cast<u64>(product));
  }

  // residue = residue * 2^bits mod q, for 0 < bits < 64.
  BYDIV_HD void shift(u64& residue, int bits) const {
    assert(bits > 0 && bits < 64);
    residue = remainder(residue >> (64 - bits), residue << bits);
  }

 private:
  // The estimate of the quotient is at most one too high or one too low.
  [[nodiscard]] BYDIV_HD u64 remainder(u64 high, u64 low) const {
    assert(high < divisor_);
    const u128 estimate = u128{high} * reciprocal_ + (u128{high} << 64 | low);
    u64 rest = low - (static_cast<u64>(estimate >> 64) + 1) * divisor_;
    if (rest > static_cast<u64>(estimate)) rest += divisor_;
    return rest >= divisor_ ? rest - divisor_ : rest;
  }

  int shift_;
  u64 divisor_;
  u64 reciprocal_;
};

// 2^exponent mod q, encoded. For base 2 a window's power is a shift: five bits of the exponent cost
// five squarings and one shift.
template <class Modulus>
BYDIV_HD u64 pow2_by_shifts(const Modulus& modulus, u64 exponent) {
  constexpr int kWindowBits = 5;
  u64 residue = modulus.encode(1);
  int left = 0;
  while (exponent >> left >= 64) ++left;
  if (exponent != 0) modulus.shift(residue, static_cast<int>(exponent >> left));
  while (left > 0) {
    const int width = left < kWindowBits ? left : kWindowBits;
    left -= width;
    for (int i = 0; i < width; ++i) modulus.multiply(residue, residue);
    const int window = static_cast<int>(exponent >> left) & ((1 << width) - 1);
    if (window != 0) modulus.shift(residue, window);
  }
  return residue;
}

inline constexpr int kMaxOddPowerWindowBits = 8;
inline constexpr int kMaxOddPowers = 1 << (kMaxOddPowerWindowBits - 1);

// Sets powers[i] = 2^(2i + 1) mod q, encoded, for the 2^(window_bits - 1) odd values of a window.
template <class Modulus>
BYDIV_HD void ComputeWindowedOddPower(const Modulus& modulus, int window_bits, u64* powers) {
  assert(window_bits >= 1 && window_bits <= kMaxOddPowerWindowBits);
  u64 power = modulus.encode(1);
  for (int i = 0; i < 1 << (window_bits - 1); ++i) {
    modulus.shift(power, i == 0 ? 1 : 2);
    powers[i] = power;
  }
}

// 2^exponent mod q, encoded, by sliding windows over ComputeWindowedOddPower's table. Requires
// exponent > 0.
template <class Modulus>
BYDIV_HD u64 pow2_by_table(const Modulus& modulus, int window_bits, const u64* powers,
                           u64 exponent) {
  u64 residue = 0;
  int done = 64;  // residue is 2^(exponent >> done), once a window has been taken
  for (u64 rest = exponent; rest != 0;) {
    const int length = 64 - leading_zeros(rest);
    const int widest = length > window_bits ? length - window_bits : 0;
    const int position = widest + trailing_zeros(rest >> widest);
    const u64 power = powers[rest >> position >> 1];
    if (done == 64) {
      residue = power;
    } else {
      for (int i = position; i < done; ++i) modulus.multiply(residue, residue);
      modulus.multiply(residue, power);
    }
    done = position;
    rest &= (u64{1} << position) - 1;
  }
  for (int i = 0; i < done; ++i) modulus.multiply(residue, residue);
  return residue;
}

}  // namespace bydiv
