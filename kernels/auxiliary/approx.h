// The kernels of the `approx` benchmark: several ways to compute logarithms and log2(2^x - 2^y).
// Each function takes a 16-bit code that stands for its argument, so that the benchmark can check
// every input.
#pragma once

#include <cmath>
#include <cstddef>

#include "kernels/auxiliary/fast_log.h"

namespace bydiv::auxiliary {

inline constexpr u32 kCodeCount = 1 << 16;

// An 8-bit number a stands for the argument x(a) = a / 32 - 7, which runs from -7 up to 1.
inline constexpr int kStepsPerUnit = 32;
inline constexpr int kLowestArgument = -7;
inline constexpr float kPowersOfTwo[8] = {0x1p-7f, 0x1p-6f, 0x1p-5f, 0x1p-4f,
                                          0x1p-3f, 0x1p-2f, 0x1p-1f, 0x1p+0f};

// The GPU's own instructions for 2^x and logarithms. The host has no such instructions: its
// versions, further down, call the library, and are tested but never timed.
#ifdef __CUDA_ARCH__
BYDIV_HD float hardware_exp2(float x) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
  return power;
}
template <Base kBase>
BYDIV_HD float hardware_log(float x) {
  return kBase == Base::kTwo ? __log2f(x) : kBase == Base::kE ? __logf(x) : __log10f(x);
}
#endif

template <Base kBase, class Real>
BYDIV_HD Real library_log(Real x) {
  return kBase == Base::kTwo ? std::log2(x) : kBase == Base::kE ? std::log(x) : std::log10(x);
}

#ifndef __CUDA_ARCH__
BYDIV_HD float hardware_exp2(float x) { return std::exp2(x); }
template <Base kBase>
BYDIV_HD float hardware_log(float x) {
  return library_log<kBase>(x);
}
#endif

enum class LogMethod { kLibrary, kIntrinsic, kPolynomial };

template <Base kBase, LogMethod kMethod, class Real>
BYDIV_HD Real log_by(Real x) {
  if constexpr (kMethod == LogMethod::kLibrary) {
    return library_log<kBase>(x);
  } else if constexpr (kMethod == LogMethod::kIntrinsic) {
    return hardware_log<kBase>(x);
  } else {
    return fast_log<kBase>(x);
  }
}

enum class PowerMethod { kPowf, kIntrinsic, kMaclaurin, kPade, kTable1, kTable2, kTable3 };

// The polynomial that equals 2^(step / 32) at kDegree + 1 evenly spaced steps from 0 to 32: the
// start of the binomial series of (1 + r)^(kDegree * step / 32), for 1 + r = 2^(1 / kDegree).
template <int kDegree>
BYDIV_HD float interpolate_power(float step) {
  constexpr double kS = double{kDegree} / kStepsPerUnit;
  if constexpr (kDegree == 1) {
    return polynomial(step, {1.0, kS});
  } else if constexpr (kDegree == 2) {
    constexpr double kR = std::numbers::sqrt2 - 1;
    return polynomial(step, {1.0, (kR - kR * kR / 2) * kS, kR * kR / 2 * kS * kS});
  } else {
    constexpr double kR = 0.25992104989487316, kR2 = kR * kR, kR3 = kR2 * kR;
    return polynomial(step, {1.0, (kR - kR2 / 2 + kR3 / 3) * kS, (kR2 - kR3) / 2 * kS * kS,
                             kR3 / 6 * kS * kS * kS});
  }
}

// y = log2(2^x(a) - 2^x(b)) for the code 256 a + b. For a <= b, y is minus infinity.
template <PowerMethod kMethod>
struct LogOfDifference {
  using Real = float;

  const float* powers_of_two;  // kPowersOfTwo, in the device's memory

  BYDIV_HD float operator()(u32 code) const {
    constexpr LogMethod kLog = kMethod == PowerMethod::kPowf        ? LogMethod::kLibrary
                               : kMethod == PowerMethod::kIntrinsic ? LogMethod::kIntrinsic
                                                                    : LogMethod::kPolynomial;
    const u32 a = code >> 8, b = code & 255;
    const float y = log_by<Base::kTwo, kLog>(std::fabs(power(a) - power(b)));
    return a > b ? y : -INFINITY;
  }

 private:
  // factor * x(a), in one operation.
  BYDIV_HD static float scaled(u32 a, double factor = 1) {
    return polynomial(static_cast<float>(a), {double{kLowestArgument}, 1.0 / kStepsPerUnit},
                      factor);
  }

  BYDIV_HD static float eighth_power(float x) {
    x *= x;
    x *= x;
    return x * x;
  }

  [[nodiscard]] BYDIV_HD float power(u32 a) const {
    // Both series converge too slowly at x = -7, so they give 2^(x/8) = e^t, with |t| < 0.61.
    constexpr double kToT = std::numbers::ln2 / 8;
    if constexpr (kMethod == PowerMethod::kPowf) {
      return powf(2, scaled(a));
    } else if constexpr (kMethod == PowerMethod::kIntrinsic) {
      return hardware_exp2(scaled(a));
    } else if constexpr (kMethod == PowerMethod::kMaclaurin) {
      return eighth_power(polynomial(scaled(a, kToT),
                                     {1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720}));
    } else if constexpr (kMethod == PowerMethod::kPade) {  // of order [3/3]
      const float t = scaled(a, kToT);
      const float even = polynomial(t * t, {120.0, 12.0}), odd = t * (t * t + 60);
      return eighth_power((even + odd) / (even - odd));
    } else {
      constexpr int kDegree =
          1 + int{kMethod != PowerMethod::kTable1} + int{kMethod == PowerMethod::kTable3};
      return powers_of_two[a / kStepsPerUnit] *
             interpolate_power<kDegree>(static_cast<float>(a % kStepsPerUnit));
    }
  }
};

// The argument that a code stands for. The codes spread from 2^-16 to 2^16 and use every bit of the
// fraction. Code 2^15 gives a little over 1, where a logarithm's relative error is largest.
template <class Real>
BYDIV_HD Real log_argument(u32 code) {
  using Bits = BitsOf<Real>;
  constexpr Bits kStep = (Bits{1} << (std::numeric_limits<Real>::digits - 1 - 11)) - 1;
  return same_bits<Real>(same_bits<Bits>(Real{0x1p-16}) + code * kStep + (1 << 15) + 1);
}

template <class Number, Base kBase, LogMethod kMethod>
struct Logarithm {
  using Real = Number;

  BYDIV_HD Real operator()(u32 code) const {
    return log_by<kBase, kMethod>(log_argument<Real>(code));
  }
};

// The code to evaluate at a position. Any 2^16 positions in a row give every code once, and
// neighbouring positions give unrelated codes, so that the threads of a warp do not all take the
// same path.
BYDIV_HD u32 code_at(u32 position) { return position * 40503 % kCodeCount; }

// Thread t evaluates the function at positions t to t + rounds - 1, and stores the sum of the
// results' bit patterns. With one round that is the value itself, for checking. With many, there is
// one store for much arithmetic, so the time measures the arithmetic and not the memory.
template <class Function>
struct Evaluate {
  using Bits = BitsOf<typename Function::Real>;

  Function function;
  Bits* sums;
  size_t thread_count;
  u32 rounds;

  [[nodiscard]] size_t threads() const { return thread_count; }

  BYDIV_HD void operator()(size_t thread) const {
    Bits sum = 0;
    for (u32 round = 0; round < rounds; ++round) {
      sum += same_bits<Bits>(function(code_at(static_cast<u32>(thread) + round)));
    }
    sums[thread] = sum;
  }
};

}  // namespace bydiv::auxiliary
