#include "worker/worker.h"

#include <spdlog/spdlog.h>

#include <future>

#include "worker/device_worker.h"

namespace bydiv::worker {

std::string device_id(const Device& device, const std::string& worker_name) {
  return device.kind == Device::Kind::kCpu ? "cpu:" + worker_name : device.id;
}

void run(std::vector<std::unique_ptr<SearchEngine>> engines, const std::shared_ptr<Link>& link,
         const Options& options, const std::stop_token& stop) {
  const auto drive = [&](std::unique_ptr<SearchEngine> engine) {
    const Device device = engine->device();
    try {
      std::make_shared<DeviceWorker>(std::move(engine), link, options)->run(stop);
    } catch (const std::exception& error) {
      // If a fault has spoilt CUDA for the whole process, the other GPUs fail by themselves.
      if (engines.size() > 1) {
        spdlog::error("device {} ({}, {}) gets no more work: {}", device.ordinal, device.name,
                      device.id, error.what());
      }
      if (options.on_lost) options.on_lost(device);
      throw;
    }
  };
  std::vector<std::future<void>> devices;
  devices.reserve(engines.size());
  for (auto& engine : engines) {
    devices.push_back(std::async(std::launch::async, drive, std::move(engine)));
  }
  for (const auto& device : devices) device.wait();
  for (auto& device : devices) device.get();
}

}  // namespace bydiv::worker
