// The GPUs of this process: what each is, what it allows, and the one way to launch a kernel on it.
#pragma once

#include "kernels/cuda/device/limits.h"
#include "kernels/cuda/device/runtime.h"
#include "kernels/engine.h"

namespace bydiv::cuda {

// Makes this the GPU of the calling thread's CUDA calls.
inline void select_gpu(int ordinal) { check(cudaSetDevice(ordinal), "selecting a GPU"); }

// Selects a GPU for the first time, and applies `options.gpu_load` to all launches of the process.
// Throws DeviceError if the GPU is missing, too old or busy.
[[nodiscard]] Device open_gpu(int ordinal, const EngineOptions& options);

// The limits of the selected GPU. Size every launch by these, and never by cudaDeviceProp: the
// variable BYDIV_GPU_LIMITS=sm_75 lowers them, so that one card can try another's launches.
[[nodiscard]] const Limits& limits();

// What launch() does before and after it starts the kernel.
void before_launch(const void* kernel, const Grid& grid, const char* doing);
void after_launch(const Stream& stream, const char* doing);

#ifdef __CUDACC__
// Launches a kernel on the selected GPU, or throws DeviceError: a kernel that never ran would look
// like one that found nothing. It allows the kernel as much dynamic shared memory as limits() does.
// Under --gpu-load it waits for the kernel, and then lets the GPU rest.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Grid& grid, const Stream& stream,
            const char* doing, const Arguments&... arguments) {
  before_launch(reinterpret_cast<const void*>(kernel), grid, doing);
  kernel<<<grid.blocks, grid.threads, grid.shared_bytes, stream.get()>>>(arguments...);
  after_launch(stream, doing);
}
#endif

// Kernels run side by side on a multiprocessor only if they divide its cache alike. This gives a
// kernel the division with the most shared memory.
void prefer_shared_memory(const void* kernel);

template <class... Parameters>
void prefer_shared_memory(void (*kernel)(Parameters...)) {
  prefer_shared_memory(reinterpret_cast<const void*>(kernel));
}

}  // namespace bydiv::cuda
