// sum = a + b, with one, two or four floats to a thread.
#pragma once

#include <cstddef>

#include "kernels/host_device.h"

namespace bydiv::auxiliary {

// Laid out as CUDA's float2 and float4, which g++ does not know.
struct alignas(8) Float2 {
  float x, y;
};
struct alignas(16) Float4 {
  float x, y, z, w;
};

BYDIV_HD Float2 operator+(Float2 a, Float2 b) { return {a.x + b.x, a.y + b.y}; }
BYDIV_HD Float4 operator+(Float4 a, Float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

// The arrays must be aligned for Vector. Their length need not be a multiple of its width.
template <class Vector>
struct VectorAdd {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): Vector may be float itself
  static constexpr size_t kWidth = sizeof(Vector) / sizeof(float);

  const float* a;
  const float* b;
  float* sum;
  size_t length;

  [[nodiscard]] size_t threads() const { return (length + kWidth - 1) / kWidth; }

  BYDIV_HD void operator()(size_t thread) const {
    if ((thread + 1) * kWidth <= length) {
      reinterpret_cast<Vector*>(sum)[thread] =
          reinterpret_cast<const Vector*>(a)[thread] + reinterpret_cast<const Vector*>(b)[thread];
    } else {
      BYDIV_NO_UNROLL
      for (size_t i = thread * kWidth; i < length; ++i) sum[i] = a[i] + b[i];
    }
  }
};

}  // namespace bydiv::auxiliary
