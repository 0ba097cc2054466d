// The kernel behind sweep_gpu_reciprocals(). It is a template over the estimates, so that a test
// can plant an error in them.
#pragma once

#include "kernels/arithmetic/real.h"
#include "kernels/cuda/device/device.h"
#include "kernels/reciprocals.h"

namespace bydiv::cuda {

// The estimates that searches use.
struct HardwareReciprocals {
  static __device__ double of(double x) { return rough_reciprocal(x); }
  static __device__ float of(float x) { return float_reciprocal(x); }
};

inline constexpr u32 kFloatMantissas = 1U << 23;
// The FP64 estimate reads the top 20 bits of the mantissa. Each of those is tried with the other
// bits all clear and all set, where the error is largest.
inline constexpr u32 kDoubleMantissas = 2U << 20;

// One thread for each mantissa. Errors are compared by their bits, which puts numbers without a
// sign in order, and NaN above them all.
template <class Reciprocals>
__global__ void sweep_mantissas(unsigned long long* of_double, u32* of_float) {
  const u32 mantissa = blockIdx.x * blockDim.x + threadIdx.x;

  // The integer ladders invert 2^-29 to 2^27, and the sieve 2^10 to 2^27.
  u32 float_error = 0;
  for (int scale = -30; scale < 30; ++scale) {
    const auto x = same_bits<float>(static_cast<u32>(127 + scale) << 23 | mantissa);
    float_error = max(float_error, same_bits<u32>(fmaf(x, Reciprocals::of(x), -1)) & ~0U >> 1);
  }
  if (float_error > *of_float) atomicMax(of_float, float_error);

  if (mantissa >= kDoubleMantissas) return;
  const u64 bits = u64{mantissa / 2} << 32 | (mantissa % 2 == 0 ? 0 : ~0U);
  unsigned long long double_error = 0;
  for (int scale = 0; scale <= 92; ++scale) {  // the FP64 ladders invert up to 2^92
    const auto x = same_bits<double>(same_bits<u64>(power_of_two(scale)) | bits);
    const unsigned long long error = same_bits<u64>(fma(x, Reciprocals::of(x), -1.0));
    double_error = max(double_error, error & kMaxU64 >> 1);
  }
  if (double_error > *of_double) atomicMax(of_double, double_error);
}

template <class Reciprocals>
ReciprocalErrors sweep_estimates(int ordinal) {
  select_gpu(ordinal);
  const Stream stream;
  DeviceBuffer<unsigned long long> of_double(1);
  DeviceBuffer<u32> of_float(1);
  of_double.fill_bytes(0, stream);
  of_float.fill_bytes(0, stream);
  constexpr u32 kThreads = 256;
  launch(sweep_mantissas<Reciprocals>, {kFloatMantissas / kThreads, kThreads}, stream,
         "starting the sweep of reciprocals", of_double.get(), of_float.get());
  const auto number = [](double error) { return std::isnan(error) ? HUGE_VAL : error; };
  return {number(same_bits<double>(of_double.download(1, stream)[0])),
          number(same_bits<float>(of_float.download(1, stream)[0]))};
}

}  // namespace bydiv::cuda
