// What `search` and `worker` both tell a worker.
#pragma once

#include "cli/options/command.h"
#include "cli/options/device_options.h"
#include "worker/worker.h"

namespace bydiv {

// DEVICE and --name.
[[nodiscard]] Options worker_options();

[[nodiscard]] std::string read_worker_name(const Arguments& arguments);

// The options include a callback that logs each device that passes its self-test.
[[nodiscard]] worker::Options make_worker_options(std::string name, const DeviceChoice& devices);

}  // namespace bydiv
