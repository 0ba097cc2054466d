#include "cli/options/worker_options.h"

#include <spdlog/spdlog.h>
#include <sys/utsname.h>

#include "common/base/errors.h"
#include "common/base/version.h"
#include "common/limits.h"
#include "formats/text/escape.h"
#include "formats/text/text.h"
#include "worker/self_test.h"

namespace bydiv {

Options worker_options() {
  return join({device_options(),
               {{"--name", "NAME", "This worker's name in results (default: the host name)"}}});
}

std::string read_worker_name(const Arguments& arguments) {
  constexpr size_t kLongest = kMaxNameBytes - std::string_view("cpu:").size();
  if (!arguments.given("--name")) {
    utsname machine{};
    return uname(&machine) == 0 && machine.nodename[0] != '\0' ? machine.nodename : "unnamed";
  }
  const std::string& name = arguments.text("--name");
  if (name.empty() || name.size() > kLongest || terminal_text(name) != name || !is_utf8(name)) {
    throw InputError(
        fmt::format("--name must be 1 to {} bytes of UTF-8, without control characters", kLongest));
  }
  if (equals_ignoring_case(name, kImportWorker)) {
    throw InputError("--name cannot be 'imported': its factors would pass for imports");
  }
  return name;
}

worker::Options make_worker_options(std::string name, const DeviceChoice& devices) {
  return {
      .name = std::move(name),
      .program_version = std::string(version_line().substr(0, kMaxNameBytes)),
      .arithmetic = devices.options.arithmetic,
      // Under --gpu-load, the self-test and a slice that was sized wrongly take that much longer.
      .hang_limit = worker::Options().hang_limit * 100 / devices.options.gpu_load,
      .on_ready =
          [](const Device& device, Arithmetic arithmetic, double /*speed*/) {
            spdlog::info("{} passed its self-test, and works with {} arithmetic", device.name,
                         arithmetic_name(arithmetic));
          },
  };
}

}  // namespace bydiv
