#include "kernels/cuda/device/reciprocal_sweep.cuh"

namespace bydiv {

ReciprocalErrors sweep_gpu_reciprocals(int ordinal) {
  return cuda::sweep_estimates<cuda::HardwareReciprocals>(ordinal);
}

}  // namespace bydiv
