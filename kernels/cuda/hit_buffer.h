// The GPU memory that kernels write their hits to.
#pragma once

#include "common/block.h"
#include "kernels/cuda/device/runtime.h"

namespace bydiv::cuda {

// Makes room for `count` hits, and sets every byte to 0. A hit has padding, which kernels do not
// write and a download copies all the same.
inline void reserve_hits(DeviceBuffer<Hit>& hits, size_t count, const Stream& stream) {
  if (count <= hits.capacity()) return;
  hits.reserve(count);
  hits.fill_bytes(0, stream);
  stream.wait();
}

}  // namespace bydiv::cuda
