// Integer arithmetic modulo any q of up to 64 bits, and the powers of two built on it.
//
// The powers below work with any modulus type. Such a type is built from q, and has encode() and
// decode() to and from its own form of a residue, which must keep their order; and multiply() and
// shift(), which work in place. CachedModulus is the one for GPUs. The CPU engine has its own,
// built on MulMod64.
#pragma once

#include "kernels/arithmetic/bits.h"

namespace bydiv {

// Divides by multiplying with a cached reciprocal (Möller and Granlund's two-by-one division). Both
// q and its residues are held shifted up, so that q's top bit is set in a Word.
template <class Word, class DoubleWord>
class CachedModulus {
 public:
  // Requires q >= 2, and that it fits a Word.
  BYDIV_HD explicit CachedModulus(u64 q)
      : shift_(leading_zeros(q) - (64 - kBits)),
        divisor_(static_cast<Word>(q << shift_)),
        reciprocal_(static_cast<Word>(~DoubleWord{0} / divisor_)) {}  // its top bit is implied

  // Requires value < q.
  [[nodiscard]] BYDIV_HD u64 encode(u64 value) const { return static_cast<Word>(value << shift_); }
  [[nodiscard]] BYDIV_HD u64 decode(u64 residue) const {
    return static_cast<Word>(residue) >> shift_;
  }

  // residue = residue * factor mod q, for encoded residues.
  BYDIV_HD void multiply(u64& residue, u64 factor) const {
    const DoubleWord product = DoubleWord{static_cast<Word>(residue)} * decode(factor);
    residue = remainder(static_cast<Word>(product >> kBits), static_cast<Word>(product));
  }

  // residue = residue * 2^bits mod q, for 0 < bits < 64.
  BYDIV_HD void shift(u64& residue, int bits) const {
    assert(bits > 0 && bits < 64);
    auto word = static_cast<Word>(residue);
    if (kBits < 64 && bits >= kBits) {
      word = remainder(word, 0);
      bits -= kBits;
    }
    residue = remainder(word >> 1 >> (kBits - 1 - bits), word << bits);
  }

 private:
  static constexpr int kBits = 8 * sizeof(Word);

  // The remainder of the two-word number (high, low) by divisor_. The quotient is estimated with
  // the reciprocal, and is at most one too high or one too low.
  [[nodiscard]] BYDIV_HD Word remainder(Word high, Word low) const {
    assert(high < divisor_);
    const DoubleWord estimate = DoubleWord{high} * reciprocal_ + (DoubleWord{high} << kBits | low);
    Word rest = low - (static_cast<Word>(estimate >> kBits) + 1) * divisor_;
    if (rest > static_cast<Word>(estimate)) rest += divisor_;
    return rest >= divisor_ ? rest - divisor_ : rest;
  }

  int shift_;
  Word divisor_;
  Word reciprocal_;
};

using Modulus32 = CachedModulus<u32, u64>;
using Modulus64 = CachedModulus<u64, u128>;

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
    BYDIV_NO_UNROLL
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
      BYDIV_NO_UNROLL
      for (int i = position; i < done; ++i) modulus.multiply(residue, residue);
      modulus.multiply(residue, power);
    }
    done = position;
    rest &= (u64{1} << position) - 1;
  }
  BYDIV_NO_UNROLL
  for (int i = 0; i < done; ++i) modulus.multiply(residue, residue);
  return residue;
}

}  // namespace bydiv
