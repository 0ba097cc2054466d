// What the FP64 ladders ask of their number type. `Real` is double, a vector of doubles in the CPU
// engine, or a type in the tests that checks every exact_ step against unbounded integers.
//
// Locals of that type are not const: GCC 12 keeps a const struct in memory.
#pragma once

#include <cmath>

#include "kernels/arithmetic/bits.h"

namespace bydiv {

// a * b + c, rounded once.
BYDIV_HD double rounded_fma(double a, double b, double c) { return ::fma(a, b, c); }

// The same as rounded_fma() and +. A ladder uses these names where its bounds show that the result
// needs no rounding, and the tests' number type checks that.
template <class Real>
BYDIV_HD Real exact_fma(const Real& a, const Real& b, const Real& c) {
  return rounded_fma(a, b, c);
}
template <class Real>
BYDIV_HD Real exact_sum(const Real& a, const Real& b) {
  return a + b;
}

// 2^n, for -1022 <= n <= 1023.
BYDIV_HD double power_of_two(int n) { return same_bits<double>(static_cast<u64>(1023 + n) << 52); }

// A rounder: a constant that rounds a value to a multiple of the unit 2^unit_bits when it is added
// to it. It is 1.5 * 2^52 units, and `extra` units more. Doubles of that size are one unit apart,
// so for a value of at most 2^51 units the addition does the rounding, and subtracting the rounder
// again leaves the rounded value.
BYDIV_HD constexpr u64 rounder_bits(int unit_bits, u32 extra = 0) {
  return static_cast<u64>(1075 + unit_bits) << 52 | u64{1} << 51 | extra;
}
BYDIV_HD double rounder_for(int unit_bits, u32 extra = 0) {
  return same_bits<double>(rounder_bits(unit_bits, extra));
}

#ifdef __CUDACC__
template <u64 kBits>
static __constant__ u64 kept_bits = kBits;
#endif

// The same, for a loop. A GPU's instruction holds only the high word of a constant, so given a
// literal with `extra` units it would build it anew in every turn. This one it loads once.
template <int kUnitBits, u32 kExtra>
BYDIV_HD double kept_rounder() {
#ifdef __CUDA_ARCH__
  return same_bits<double>(kept_bits<rounder_bits(kUnitBits, kExtra)>);
#else
  return rounder_for(kUnitBits, kExtra);
#endif
}

// Gives a rounder other extra units. On a GPU its high word then stays in its register.
BYDIV_HD void set_extra(double& rounder, u32 extra) {
#ifdef __CUDA_ARCH__
  asm volatile("{ .reg .b32 low, high; mov.b64 {low, high}, %0; mov.b64 %0, {%1, high}; }"
               : "+d"(rounder)
               : "r"(extra));
#else
  rounder = same_bits<double>(same_bits<u64>(rounder) >> 32 << 32 | extra);
#endif
}

// For x = value + rounder: the number of units in the value, plus the rounder's `extra`, modulo
// 2^32. It stands in the low bits of x, so it needs no conversion.
BYDIV_HD u32 low_word(double x) { return static_cast<u32>(same_bits<u64>(x)); }
BYDIV_HD u32 high_word(double x) { return static_cast<u32>(same_bits<u64>(x) >> 32); }

BYDIV_HD float to_float(double x) { return static_cast<float>(x); }

// k * 2^-149 * y + z, rounded once, for k < 2^23 and |y| > 2^-77. The bits of k are that first
// factor as a subnormal float, which a GPU multiplies at full speed. A CPU does not.
BYDIV_HD float tiny_fma(u32 k, float y, float z) {
  return kOnDevice ? ::fmaf(same_bits<float>(k), y, z)
                   : ::fmaf(static_cast<float>(k) * 0x1p-100F, y * 0x1p-49F, z);
}

// The multiple of 2^unit_bits nearest to a * b, for at most 2^51 of them.
template <class Real>
BYDIV_HD Real nearest(const Real& a, const Real& b, int unit_bits = 0) {
  Real rounder(rounder_for(unit_bits));
  return exact_sum(rounded_fma(a, b, rounder), -rounder);
}

// 2ab less the whole number nearest to it.
template <class Real>
BYDIV_HD Real doubled_fraction(const Real& a, const Real& b) {
  Real half = rounded_fma(a, b, -nearest(a, b, -1));
  return half + half;
}

// 1 / x with a relative error of at most kRoughReciprocalError.
inline constexpr double kRoughReciprocalError = 0x1p-19;
BYDIV_HD double rough_reciprocal(double x) {
#ifdef __CUDA_ARCH__
  double reciprocal;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(reciprocal) : "d"(x));
  return reciprocal;
#else
  return same_bits<double>(same_bits<u64>(1 / x) >> 32 << 32);
#endif
}

// 1 / x, off by half a unit in the last place and a further 2^-56.9 of its value at most.
template <class Real>
BYDIV_HD Real reciprocal(const Real& x) {
  Real rough = rough_reciprocal(x);
  Real error = rounded_fma(-x, rough, Real(1.0));
  return rounded_fma(rough, rounded_fma(error, error, error), rough);
}

// 1 / x with a relative error of at most kFloatReciprocalError.
inline constexpr double kFloatReciprocalError = 0x1p-22;
BYDIV_HD float float_reciprocal(float x) {
#ifdef __CUDA_ARCH__
  float reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(x));
  return reciprocal;
#else
  return 1 / x;
#endif
}

}  // namespace bydiv
