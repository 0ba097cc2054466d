// Checked calls and move-only handles for the CUDA runtime. Destructors ignore errors: after a
// fault every call fails, and the fault has been reported already.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/base/errors.h"

namespace bydiv::cuda {

inline void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess) {
    (void)cudaGetLastError();  // or the next launch, perhaps on another GPU, would be blamed
    throw DeviceError(std::string("CUDA error while ") + doing + ": " + cudaGetErrorString(status) +
                      " (" + std::to_string(status) + ")");
  }
}

// Throws if the last launch failed.
inline void check_launch(const char* doing) { check(cudaGetLastError(), doing); }

template <auto kRelease>
struct Releaser {
  template <class T>
  void operator()(T* handle) const noexcept {
    (void)kRelease(handle);
  }
};

class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(get()), "waiting for the GPU"); }

 private:
  std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>> stream_;
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "creating an event");
    event_.reset(event);
  }

  void record(const Stream& stream) {
    check(cudaEventRecord(event_.get(), stream.get()), "recording an event");
  }

  // Makes later work on `stream` wait for the last record(), if there was one.
  void hold(const Stream& stream) const {
    check(cudaStreamWaitEvent(stream.get(), event_.get()), "ordering two streams");
  }

  // Waits for this event.
  [[nodiscard]] double seconds_since(const Event& start) const {
    check(cudaEventSynchronize(event_.get()), "waiting for the GPU");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.event_.get(), event_.get()), "reading a time");
    return milliseconds * 1e-3;
  }

 private:
  std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>> event_;
};

template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(size_t count) { reserve(count); }

  [[nodiscard]] T* get() const { return data_.get(); }
  [[nodiscard]] size_t capacity() const { return data_ ? capacity_ : 0; }

  // Makes room for `count` elements. Growing discards the contents.
  void reserve(size_t count) {
    if (count <= capacity()) return;
    data_.reset();
    void* data = nullptr;
    check(cudaMalloc(&data, count * sizeof(T)), "allocating GPU memory");
    data_.reset(static_cast<T*>(data));
    capacity_ = count;
  }

  // Grows as needed. `values` may be freed on return: CUDA stages pageable memory first.
  void upload(std::span<const T> values, const Stream& stream) {
    reserve(values.size());
    check(cudaMemcpyAsync(get(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                          stream.get()),
          "copying to the GPU");
  }

  // The first `count` elements, after all earlier work on the stream.
  [[nodiscard]] std::vector<T> download(size_t count, const Stream& stream) const {
    std::vector<T> values(count);
    check(cudaMemcpyAsync(values.data(), get(), count * sizeof(T), cudaMemcpyDeviceToHost,
                          stream.get()),
          "copying from the GPU");
    stream.wait();
    return values;
  }

  void fill_bytes(int byte, const Stream& stream) {
    check(cudaMemsetAsync(get(), byte, capacity() * sizeof(T), stream.get()), "filling GPU memory");
  }

 private:
  std::unique_ptr<T, Releaser<cudaFree>> data_;
  size_t capacity_ = 0;
};

}  // namespace bydiv::cuda
