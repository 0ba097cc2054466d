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
  std::stop_source stop_all;
  const std::stop_callback forward(stop, [&] { stop_all.request_stop(); });

  const auto drive = [&](std::unique_ptr<SearchEngine> engine) {
    const std::string id = engine->device().id;
    const auto device = std::make_shared<DeviceWorker>(std::move(engine), link, options);
    try {
      device->run(stop_all.get_token());
    } catch (const std::exception& error) {
      // A CUDA fault poisons the whole process, so only a restart helps. A restart would not help a
      // device that is wrong or refused, and must not keep the good ones from working.
      if (options.need_every_device || device->faulted()) {
        stop_all.request_stop();
      } else if (engines.size() > 1) {
        spdlog::error("{} gets no more work: {}", id, error.what());
      }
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
