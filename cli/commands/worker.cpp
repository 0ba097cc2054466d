#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/options/worker_options.h"
#include "cli/running/bench_records.h"
#include "cli/running/endpoint.h"
#include "cli/running/signals.h"

namespace bydiv {
namespace {

void run_worker(const Arguments& arguments) {
  const std::stop_token stop = stop_on_signals();
  const Remote remote = read_remote(arguments);
  const RpcConnection connection = connect_to(remote);
  const std::string name = read_worker_name(arguments);
  const DeviceChoice devices = choose_devices(arguments);

  worker::Options options = make_worker_options(name, devices);
  options.exit_when_idle = arguments.given("--exit-when-idle");
  if (arguments.given("--give-up-seconds")) {
    options.give_up = Seconds(arguments.real("--give-up-seconds", 0, 1e9));
  }
  options.on_session = [&](const std::string& device_id) {
    spdlog::info("{} is registered with the coordinator at {}", device_id, remote.address.text());
  };
  const auto suites = read_suites(arguments, "--bench");
  auto engines = open_engines(devices);
  if (arguments.given("--bench")) report_benchmarks(suites, engines, connection, options, stop);
  worker::run(std::move(engines), worker::make_grpc_link(connection), options, stop);
  spdlog::info(stop.stop_requested() ? "stopped by a signal" : "no work is left");
}

}  // namespace

Command worker_command() {
  return {
      .name = "worker",
      .summary = "Search for a coordinator with this machine's devices",
      .options = join({
          remote_options(true),
          worker_options(),
          {{"--exit-when-idle", "", "Exit once no job has work left"},
           {"--give-up-seconds", "N", "Fail if the coordinator is away this long (default: never)"},
           {"--bench", "SUITE",
            "First run these suites of 'bydiv bench', or all, and report them"}},
      }),
      .examples = {"bydiv worker --coordinator localhost:7467",
                   "bydiv worker --coordinator head:7467 --credentials keys/worker.credentials "
                   "--device 0,2 --exit-when-idle"},
      .run = run_worker,
  };
}

}  // namespace bydiv
