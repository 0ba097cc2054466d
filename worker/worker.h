// Drives devices for a coordinator: tests each, then leases, searches and reports until stopped.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "kernels/engine.h"
#include "worker/link.h"

namespace bydiv::worker {

struct Options {
  std::string name;  // for people; with "cpu:" before it, also the identity of the CPU
  std::string program_version;
  Arithmetic arithmetic = Arithmetic::kAuto;  // as the user chose it
  bool exit_when_idle = false;
  // Else the others carry on when a device fails its self-test or is refused by the coordinator.
  bool need_every_device = false;
  std::optional<Seconds> give_up = {};  // on a coordinator that stays away this long
  // Long enough to hide the cost of a call, and short enough to stop promptly.
  Seconds slice{0.3};
  Seconds hang_limit{120};  // an engine call that takes longer is a device fault
  // Called once for each device that passes its self-test, on that device's thread.
  std::function<void(const Device&, Arithmetic, double speed)> on_ready = {};
  // Called whenever the coordinator has accepted a device.
  std::function<void(const std::string& device_id)> on_session = {};
};

// The identity under which the coordinator knows a device of this worker.
[[nodiscard]] std::string device_id(const Device& device, const std::string& worker_name);

// Returns after a stop, within 4 s and having reported what was searched, or when the fleet is idle
// if that was asked for. Throws DeviceError for a faulty device, and CallError if the coordinator
// refuses one or stays away.
void run(std::vector<std::unique_ptr<SearchEngine>> engines, const std::shared_ptr<Link>& link,
         const Options& options, const std::stop_token& stop);

}  // namespace bydiv::worker
