// The ladders and the sieve start from the hardware's estimates of 1 / x, and their bounds assume
// that those are good to kRoughReciprocalError and kFloatReciprocalError. This measures them.
#pragma once

#include "kernels/engine.h"

namespace bydiv {

// The largest relative errors seen. An estimate that is not a number counts as infinitely wrong.
struct ReciprocalErrors {
  double of_double = 0;
  double of_float = 0;
};

// Tries a GPU's estimates on every mantissa that they read, at every scale that a search uses.
// Takes a few milliseconds. Throws DeviceError on a device fault.
[[nodiscard]] ReciprocalErrors sweep_gpu_reciprocals(int ordinal);

// A CPU estimates nothing: it divides, and IEEE 754 fixes the result.
[[nodiscard]] inline ReciprocalErrors sweep_reciprocals(const Device& device) {
  return device.kind == Device::Kind::kGpu ? sweep_gpu_reciprocals(device.ordinal)
                                           : ReciprocalErrors{};
}

}  // namespace bydiv
