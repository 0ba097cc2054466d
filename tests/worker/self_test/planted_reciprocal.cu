#include "kernels/cuda/device/reciprocal_sweep.cuh"
#include "tests/worker/self_test/planted_reciprocal.h"

namespace bydiv {
namespace {

struct WrongDouble : cuda::HardwareReciprocals {
  using HardwareReciprocals::of;
  static __device__ double of(double x) {
    return rough_reciprocal(x) * (x == 0x1.fedcbp75 ? 1 + 0x1p-18 : 1);
  }
};

struct WrongFloat : cuda::HardwareReciprocals {
  using HardwareReciprocals::of;
  static __device__ float of(float x) {
    return float_reciprocal(x) * (x == 0x1.fedcbap-3F ? 1 - 0x1p-20F : 1);
  }
};

}  // namespace

ReciprocalErrors sweep_with_a_wrong_double(const Device& gpu) {
  return cuda::sweep_estimates<WrongDouble>(gpu.ordinal);
}

ReciprocalErrors sweep_with_a_wrong_float(const Device& gpu) {
  return cuda::sweep_estimates<WrongFloat>(gpu.ordinal);
}

}  // namespace bydiv
