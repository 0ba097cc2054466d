// Logarithms without division, table or special cases, for positive, normal, finite arguments.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

#include "kernels/arithmetic/bits.h"

namespace bydiv::auxiliary {

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, u32, u64>;

// a * b + c. A GPU does it in one fused operation. The host does not, because without FMA
// instructions std::fma is a slow library call.
template <class Real>
BYDIV_HD Real multiply_add(Real a, Real b, Real c) {
#ifdef __CUDA_ARCH__
  return std::fma(a, b, c);
#else
  return a * b + c;
#endif
}

// scale * (c[0] + c[1] x + ...). The scale costs nothing where it and c are constants.
template <class Real, int kCount>
BYDIV_HD Real polynomial(Real x, const double (&c)[kCount], double scale = 1) {
  auto value = static_cast<Real>(c[kCount - 1] * scale);
  BYDIV_UNROLL
  for (int i = kCount - 2; i >= 0; --i) {
    value = multiply_add(value, x, static_cast<Real>(c[i] * scale));
  }
  return value;
}

// scale * ln(1 + f) / f for sqrt(1/2) <= 1 + f < sqrt(2), interpolated at that interval's Chebyshev
// nodes. The relative error before rounding is below 2e-7 for float and 6e-17 for double.
BYDIV_HD float log_quotient(float f, double scale) {
  constexpr double kCoefficients[] = {0.999999968, -0.500003751, 0.33334606,  -0.24968907,
                                      0.199133479, -0.172782061, 0.161262479, -0.0989535074};
  return polynomial(f, kCoefficients, scale);
}

BYDIV_HD double log_quotient(double f, double scale) {
  constexpr double kCoefficients[] = {
      1.00000000000000000,  -0.49999999999999922,  0.3333333333332591,   -0.25000000000033595,
      0.20000000002056925,  -0.1666666666349147,   0.14285714065198032,  -0.12499999996813993,
      0.11111122928547465,  -0.10000012799803608,  0.090905588635650666, -0.083326497130038604,
      0.076981390596095794, -0.071593077630025204, 0.066169161037298391, -0.060449322486518763,
      0.060023626245968097, -0.067934849252535359, 0.062497443299152092, -0.027579154885274421};
  return polynomial(f, kCoefficients, scale);
}

enum class Base { kTwo, kE, kTen };

template <Base kBase, class Real>
BYDIV_HD Real fast_log(Real x) {
  using Bits = BitsOf<Real>;
  using std::numbers::ln2, std::numbers::log10e, std::numbers::log2e, std::numbers::sqrt2;
  constexpr double kLogOfE = kBase == Base::kTwo ? log2e : kBase == Base::kTen ? log10e : 1;
  constexpr auto kLogOfTwo = static_cast<Real>(kBase == Base::kTwo ? 1 : ln2 * kLogOfE);
  constexpr int kFractionBits = std::numeric_limits<Real>::digits - 1;

  // x = 2^exponent * (1 + f), with sqrt(1/2) <= 1 + f < sqrt(2).
  const auto bits = same_bits<Bits>(x);
  const Bits above = bits - same_bits<Bits>(static_cast<Real>(sqrt2 / 2));
  const auto exponent = static_cast<i32>(std::make_signed_t<Bits>(above) >> kFractionBits);
  const Real f = same_bits<Real>(bits - (static_cast<Bits>(exponent) << kFractionBits)) - 1;
  return multiply_add(f, log_quotient(f, kLogOfE), static_cast<Real>(exponent) * kLogOfTwo);
}

}  // namespace bydiv::auxiliary
