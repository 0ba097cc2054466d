#include <fstream>

#include "kernels/auxiliary/processor.h"
#include "kernels/cuda/device/device.h"

namespace bydiv::auxiliary {
namespace {

template <class Body>
__global__ void __launch_bounds__(kBlockThreads)
    run_threads(const __grid_constant__ Body body, size_t threads) {
  const size_t thread = size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
  if (thread < threads) body(thread);
}

struct Launcher {
  const cuda::Stream& stream;

  template <class Body>
  void operator()(const Body& body) const {
    const size_t threads = body.threads();
    if (threads == 0) return;  // CUDA refuses an empty grid
    const auto blocks = static_cast<unsigned>((threads + kBlockThreads - 1) / kBlockThreads);
    cuda::launch(run_threads<Body>, {blocks, kBlockThreads}, stream, "starting a benchmark kernel",
                 body, threads);
  }
};

// Such as "580.95.05, CUDA 13.0". The runtime knows only the second part.
std::string describe_driver() {
  int version = 0;
  cuda::check(cudaDriverGetVersion(&version), "asking for the driver's version");
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  return (release.empty() ? "" : release + ", ") + "CUDA " + std::to_string(version / 1000) + "." +
         std::to_string(version % 1000 / 10);
}

struct SelectedDevice {
  explicit SelectedDevice(int device) : ordinal(device) { select(); }
  void select() const { cuda::select_gpu(ordinal); }

  int ordinal;
};

class GpuProcessor final : public Processor {
 public:
  explicit GpuProcessor(int ordinal) : device_(ordinal) {}

  [[nodiscard]] Traits traits() const override {
    device_.select();
    Traits traits{true, cuda::limits().multiprocessors, describe_driver()};
#ifdef __CUDACC_DEBUG__
    traits.device_debug = true;
#endif
    return traits;
  }

  std::shared_ptr<void> allocate(size_t bytes) override {
    device_.select();
    const auto buffer = std::make_shared<cuda::DeviceBuffer<u8>>(bytes);
    return {buffer, buffer->get()};
  }

  void fill(void* to, u8 byte, size_t bytes) override {
    timed(1, [&] {
      cuda::check(cudaMemsetAsync(to, byte, bytes, stream_.get()), "filling GPU memory");
    });
  }

  void write(void* to, const void* from, size_t bytes) override { copy(to, from, bytes, 1); }
  void read(void* to, const void* from, size_t bytes) override { copy(to, from, bytes, 1); }

  double copy(void* to, const void* from, size_t bytes, int repeats) override {
    return timed(repeats, [&] {
      cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()),
                  "copying memory");
    });
  }

  double run(const Kernel& kernel, int repeats) override {
    return timed(repeats, [&] { std::visit(Launcher{stream_}, kernel); });
  }

 private:
  template <class Enqueue>
  double timed(int repeats, const Enqueue& enqueue) {
    device_.select();
    start_.record(stream_);
    for (int i = 0; i < repeats; ++i) enqueue();
    end_.record(stream_);
    return end_.seconds_since(start_) / repeats;
  }

  SelectedDevice device_;  // first: the stream and the events belong to the selected device
  cuda::Stream stream_;
  cuda::Event start_, end_;
};

}  // namespace

std::unique_ptr<Processor> make_gpu_processor(int ordinal) {
  return std::make_unique<GpuProcessor>(ordinal);
}

}  // namespace bydiv::auxiliary
