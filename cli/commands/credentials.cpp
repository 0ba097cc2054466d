#include "client/credentials.h"

#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

void run_credentials(const Arguments& arguments) {
  std::vector<std::string> hosts;
  if (arguments.given("--hosts")) {
    for (const std::string_view host : split_list(arguments.text("--hosts"))) {
      hosts.emplace_back(host);
    }
  }
  for (const auto& file : create_credentials(arguments.text("DIRECTORY"), hosts)) {
    spdlog::info("wrote {}", file.string());
  }
}

}  // namespace

Command credentials_command() {
  return {
      .name = "credentials",
      .summary = "Make the certificates and tokens for a fleet that spans machines",
      .options = {{.name = "DIRECTORY", .help = "Where the four files go", .required = true},
                  {"--hosts", "NAME,...",
                   "Names of the coordinator, for other TLS clients; bydiv's own need none"}},
      .examples =
          {"bydiv credentials keys",
           "bydiv coordinator --listen 0.0.0.0:7467 --credentials keys/coordinator.credentials",
           "bydiv worker --coordinator head:7467 --credentials keys/worker.credentials",
           "bydiv status --coordinator head:7467 --credentials keys/operator.credentials"},
      .run = run_credentials,
  };
}

}  // namespace bydiv
