#include "kernels/arithmetic/real.h"
#include "kernels/cuda/runtime.h"
#include "tests/kernels/reciprocal_errors.h"

namespace bydiv {
namespace {

// Positive doubles are ordered like their bits.
__device__ void keep_largest(unsigned long long* largest, double x, double reciprocal) {
  atomicMax(largest, same_bits<u64>(fabs(fma(x, reciprocal, -1.0))));
}

__global__ void try_mantissas(unsigned long long* largest) {
  const u32 mantissa = blockIdx.x * blockDim.x + threadIdx.x;
  const auto single = same_bits<float>(0x3f800000U | mantissa);
  const double low = single * 0x1p75;
  const auto high = same_bits<double>(same_bits<u64>(low) | 0xffffffff);
  keep_largest(largest, low, rough_reciprocal(low));
  keep_largest(largest, high, rough_reciprocal(high));
  keep_largest(largest + 1, single, float_reciprocal(single));
}

}  // namespace

ReciprocalErrors measure_reciprocal_errors() {
  const cuda::Stream stream;
  cuda::DeviceBuffer<unsigned long long> largest(2);
  largest.fill_bytes(0, stream);
  try_mantissas<<<(1 << 23) / 256, 256, 0, stream.get()>>>(largest.get());
  cuda::check_launch("trying reciprocals");
  const auto bits = largest.download(2, stream);
  return {same_bits<double>(bits[0]), same_bits<double>(bits[1])};
}

}  // namespace bydiv
