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
  std::optional<Seconds> give_up = {};  // on a coordinator that stays away this long
  // Long enough to hide the cost of a call, and short enough to stop promptly.
  Seconds slice{0.3};
  Seconds hang_limit{120};  // an engine call that takes longer is a device fault
  // Called once for each device that passes its self-test, on that device's thread.
  std::function<void(const Device&, Arithmetic, double speed)> on_ready = {};
  // Called for a device that gets no more work, because it is faulty or was refused.
  std::function<void(const Device&)> on_lost = {};
  // Called whenever the coordinator has accepted a device.
  std::function<void(const std::string& device_id)> on_session = {};
};

// The identity under which the coordinator knows a device of this worker.
[[nodiscard]] std::string device_id(const Device& device, const std::string& worker_name);

// Returns after a stop or once every device is drained, within 4 s and having reported what was
// searched, or when the fleet is idle if that was asked for. A device that fails is named in the
// log, and the others go on. Once all have ended, this throws the first one's error: DeviceError if
// it was faulty, and CallError if the coordinator refused it or stayed away.
void run(std::vector<std::unique_ptr<SearchEngine>> engines, const std::shared_ptr<Link>& link,
         const Options& options, const std::stop_token& stop);

}  // namespace bydiv::worker
