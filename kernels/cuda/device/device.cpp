#include "kernels/cuda/device/device.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>

#include "kernels/cuda/device/duty_cycle.h"

namespace bydiv::cuda {
namespace {

std::atomic<int> load_percent = 100;
// Each GPU is driven by one thread at a time.
thread_local DutyCycle duty_cycle;
thread_local std::chrono::steady_clock::time_point launch_time;

cudaDeviceProp properties_of(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "asking about a GPU");
  return properties;
}

struct SelectedGpu {
  Limits own;
  Limits in_force;
};

const SelectedGpu& selected_gpu() {
  static std::mutex mutex;
  static std::map<int, SelectedGpu> gpus;
  int ordinal = 0;
  check(cudaGetDevice(&ordinal), "asking about a GPU");
  const std::lock_guard lock(mutex);
  if (const auto known = gpus.find(ordinal); known != gpus.end()) return known->second;

  const cudaDeviceProp card = properties_of(ordinal);
  const Limits own{10 * card.major + card.minor,
                   static_cast<u32>(card.multiProcessorCount),
                   static_cast<u32>(card.maxThreadsPerMultiProcessor),
                   static_cast<u32>(card.sharedMemPerMultiprocessor),
                   static_cast<u32>(card.sharedMemPerBlockOptin),
                   static_cast<u32>(card.l2CacheSize)};
  const char* const forced = std::getenv("BYDIV_GPU_LIMITS");
  return gpus[ordinal] = {own, forced != nullptr && *forced != 0 ? lowered_to(own, forced) : own};
}

// The runtime may give every MIG instance the UUID of its card. This call of the driver, which the
// runtime has loaded, gives each its own.
cudaUUID_t uuid_of(int ordinal) {
  const std::unique_ptr<void, Releaser<dlclose>> driver(dlopen("libcuda.so.1", RTLD_LAZY));
  const auto find = [&](const char* name) { return driver ? dlsym(driver.get(), name) : nullptr; };
  const auto get_device = reinterpret_cast<int (*)(int*, int)>(find("cuDeviceGet"));
  const auto get_uuid = reinterpret_cast<int (*)(cudaUUID_t*, int)>(find("cuDeviceGetUuid_v2"));
  int device = 0;
  cudaUUID_t uuid{};
  if (get_device == nullptr || get_uuid == nullptr || get_device(&device, ordinal) != 0 ||
      get_uuid(&uuid, device) != 0) {
    throw DeviceError("the driver does not give this GPU's UUID");
  }
  return uuid;
}

Device describe_gpu(int ordinal, const cudaDeviceProp& card) {
  const cudaUUID_t uuid = uuid_of(ordinal);
  // An instance has a name such as "NVIDIA A100-SXM4-40GB MIG 1g.5gb".
  std::string id = std::string_view(card.name).find(" MIG ") == std::string::npos ? "GPU" : "MIG";
  for (int i = 0; i < 16; ++i) {
    const bool group_starts = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    id += fmt::format("{}{:02x}", group_starts ? "-" : "", static_cast<u8>(uuid.bytes[i]));
  }
  return {Device::Kind::kGpu, ordinal, id, card.name,
          fmt::format("{:08X}:{:02X}:{:02X}.0", card.pciDomainID, card.pciBusID, card.pciDeviceID)};
}

}  // namespace

Device open_gpu(int ordinal, const EngineOptions& options) {
  const cudaDeviceProp card = properties_of(ordinal);
  if (10 * card.major + card.minor < known_architectures().front().architecture) {
    throw DeviceError(
        fmt::format("it is too old: its compute capability is {}.{}, and bydiv needs 7.5 (GTX 16, "
                    "RTX 20) or later",
                    card.major, card.minor));
  }
  select_gpu(ordinal);
  // A thread that waits for the GPU then sleeps, where it would spin.
  check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "selecting a GPU");
  load_percent = options.gpu_load;
  return describe_gpu(ordinal, card);
}

const Limits& limits() { return selected_gpu().in_force; }

void before_launch(const void* kernel, const Grid& grid, const char* doing) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), doing);
  const Limits& allowed = limits();
  check_fits(allowed, grid, attributes.sharedSizeBytes, doing);
  if (grid.shared_bytes > static_cast<u32>(attributes.maxDynamicSharedSizeBytes)) {
    const auto most = static_cast<int>(allowed.shared_bytes_per_block - attributes.sharedSizeBytes);
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most), doing);
  }
  launch_time = std::chrono::steady_clock::now();
}

void after_launch(const Stream& stream, const char* doing) {
  check_launch(doing);
  if (load_percent == 100) return;
  stream.wait();
  const auto end = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(duty_cycle.rest_after(end - launch_time, load_percent));
  duty_cycle.rested(std::chrono::steady_clock::now() - end);
}

void prefer_shared_memory(const void* kernel) {
  const auto& [own, in_force] = selected_gpu();
  const u32 percent =
      100 * in_force.shared_bytes_per_multiprocessor / own.shared_bytes_per_multiprocessor;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                             static_cast<int>(percent)),
        "preparing a kernel");
}

}  // namespace bydiv::cuda

namespace bydiv {

GpuSurvey survey_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    return {{}, fmt::format("no NVIDIA driver for CUDA {} is installed", CUDART_VERSION / 1000)};
  }
  if (status != cudaSuccess) return {{}, cudaGetErrorString(status)};
  GpuSurvey survey;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      survey.gpus.push_back(cuda::describe_gpu(ordinal, cuda::properties_of(ordinal)));
    } catch (const DeviceError&) {
      // It keeps its number. Opening it fails in the same way, and the user is told then.
      survey.gpus.push_back({Device::Kind::kGpu, ordinal, "no UUID", "unknown card"});
    }
  }
  return survey;
}

}  // namespace bydiv
