// DEVICE: --device, --threads and --arithmetic.
#pragma once

#include <memory>
#include <vector>

#include "cli/options/command.h"
#include "kernels/engine.h"

namespace bydiv {

[[nodiscard]] Options device_options();

struct DeviceChoice {
  std::vector<Device> gpus;  // none stands for the CPU
  EngineOptions options;
};

// Logs why, if `auto` falls back on the CPU. Throws InputError for a malformed option, and
// DeviceError if a GPU that was asked for is missing.
[[nodiscard]] DeviceChoice choose_devices(const Arguments& arguments);

// One engine a device. Logs each device's name.
[[nodiscard]] std::vector<std::unique_ptr<SearchEngine>> open_engines(const DeviceChoice& choice);

}  // namespace bydiv
