// DEVICE: --device, --threads, --arithmetic and --gpu-load.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cli/options/command.h"
#include "kernels/engine.h"

namespace bydiv {

[[nodiscard]] Options device_options();

struct DeviceChoice {
  std::vector<Device> gpus;  // none stands for the CPU
  EngineOptions options;
  bool cpu_will_do = false;  // if none of the GPUs can be used
};

// Logs why, if `auto` falls back on the CPU. Throws InputError for a malformed option, and
// DeviceError if a GPU that was asked for is missing.
[[nodiscard]] DeviceChoice choose_devices(const Arguments& arguments);

// The GPUs that a value of --device other than `cpu` names. Throws as choose_devices() does.
[[nodiscard]] std::vector<Device> select_gpus(std::string_view wanted,
                                              const std::function<GpuSurvey()>& survey);

// One engine for each device that can be used. Logs which card each is, and names the GPUs that are
// too old, busy or broken. Throws DeviceError if that leaves no device.
[[nodiscard]] std::vector<std::unique_ptr<SearchEngine>> open_engines(const DeviceChoice& choice);

// The same, with a stand-in for make_gpu_engine().
[[nodiscard]] std::vector<std::unique_ptr<SearchEngine>> open_engines_with(
    const DeviceChoice& choice, const std::function<decltype(make_gpu_engine)>& open_gpu);

}  // namespace bydiv
