#include "coordinator/service/coordinator.h"

#include <spdlog/spdlog.h>

#include <latch>

#include "cli/commands/commands.h"
#include "cli/options/page_option.h"
#include "cli/options/source_options.h"
#include "cli/running/embedded_system.h"
#include "cli/running/signals.h"
#include "client/credentials.h"
#include "common/base/loopback.h"
#include "coordinator/store/store.h"

namespace bydiv {
namespace {

Listener read_listener(const Arguments& arguments, const Address& address) {
  arguments.at_most_one({"--credentials", "--insecure"});
  Listener listener{
      .host = address.host, .port = address.port, .insecure = arguments.given("--insecure")};
  if (arguments.given("--credentials")) {
    listener.security = read_coordinator_credentials(arguments.text("--credentials"));
  } else {
    require_loopback(address, listener.insecure);
  }
  return listener;
}

Settings read_settings(const Arguments& arguments) {
  Settings settings;
  settings.lease = Seconds(arguments.real("--lease-seconds", 1, 86'400));
  settings.unit = Seconds(arguments.real("--unit-seconds", 0.1, 3600));
  settings.audit_rate = arguments.real("--audit-rate", 0, 1);
  return settings;
}

// Tells a command that finds the database in use how to reach this coordinator instead.
void announce_address(Store& store, const Arguments& arguments, Address address) {
  if (address.host == "0.0.0.0" || address.host == "::") address.host = "localhost";
  std::filesystem::path credentials = arguments.text("--credentials");
  if (!credentials.empty()) {
    credentials = absolute(credentials).replace_filename("operator.credentials");
  }
  store.announce(address.text(), credentials);
}

CommandAccess command_access(const Arguments& arguments, const Address& address) {
  const std::string text = address.text();
  const bool everywhere = address.host == "0.0.0.0" || address.host == "::";
  const std::filesystem::path credentials = arguments.text("--credentials");
  return {.host = everywhere ? "" : text.substr(0, text.rfind(':')),
          .port = address.port,
          .credentials_folder = credentials.empty() ? "" : absolute(credentials).parent_path(),
          .insecure = credentials.empty() && !is_loopback_host(address.host)};
}

void run_coordinator(const Arguments& arguments) {
  Address address = parse_address(arguments.text("--listen"), "--listen");
  if (address.host == "localhost") address.host = "127.0.0.1";  // whatever else the name stands for
  const CoordinatorOptions options{.database = read_database_path(arguments),
                                   .listener = read_listener(arguments, address),
                                   .settings = read_settings(arguments)};
  auto page_options = read_page_options(arguments, options.listener->security);
  std::latch signalled(1);
  const std::stop_callback on_signal(stop_on_signals(), [&] { signalled.count_down(); });
  Coordinator coordinator(options);
  address.port = coordinator.port();
  announce_address(coordinator.store(), arguments, address);
  if (page_options) page_options->commands = command_access(arguments, address);
  const auto page = serve_page(coordinator, page_options);
  const bool secure = arguments.given("--credentials");
  spdlog::info("listening on {} {}; the database is {}", address.text(),
               secure ? "with TLS and tokens" : "without TLS or tokens", options.database.string());
  if (!secure && !is_loopback_host(address.host)) {
    spdlog::warn("anyone who can reach that address can submit, cancel and report work");
  }
  signalled.wait();
  spdlog::info("stopping");
}

}  // namespace

Command coordinator_command() {
  const Settings defaults;
  return {
      .name = "coordinator",
      .summary = "Hand out work to a fleet, and record its results",
      .options =
          {
              database_option(),
              {"--listen", "HOST:PORT", "Port 0 takes a free one", "127.0.0.1:7467"},
              page_option(),
              {"--credentials", "FILE", "coordinator.credentials: require TLS and tokens"},
              {"--insecure", "", "Listen beyond loopback without TLS or tokens"},
              {"--lease-seconds", "N", "A worker loses its unit after this long without progress",
               fmt::to_string(defaults.lease.count())},
              {"--unit-seconds", "N", "The device time that a unit is cut to",
               fmt::to_string(defaults.unit.count())},
              audit_rate_option(),
          },
      .examples = {"bydiv coordinator --db fleet.db --http 8080",
                   "bydiv coordinator --db fleet.db --listen 0.0.0.0:7467 "
                   "--credentials keys/coordinator.credentials"},
      .run = run_coordinator,
  };
}

}  // namespace bydiv
