#include "cli/options/page_option.h"

#include <spdlog/spdlog.h>

#include "cli/options/source_options.h"
#include "common/base/loopback.h"
#include "formats/text/text.h"

namespace bydiv {

Option page_option() {
  return {"--http", "HOST:PORT", "Serve a status page and /metrics; a PORT alone is on loopback"};
}

std::optional<PageOptions> read_page_options(const Arguments& arguments,
                                             const std::optional<Security>& security) {
  if (!arguments.given("--http")) return std::nullopt;
  const std::string& text = arguments.text("--http");
  const char* host = all_digits(text) ? "127.0.0.1:" : text.starts_with(':') ? "127.0.0.1" : "";
  const Address address = parse_address(host + text, "--http");
  PageOptions options{address.host, address.port, security, arguments.given("--insecure")};
  check_page_options(options);
  return options;
}

std::unique_ptr<StatusPage> serve_page(Coordinator& coordinator,
                                       const std::optional<PageOptions>& options) {
  if (!options) return nullptr;
  auto page = std::make_unique<StatusPage>(coordinator.channel(), *options);
  spdlog::info("the status page is at {}", page->url());
  if (!options->security && !is_loopback_host(options->host)) {
    spdlog::warn("anyone who can reach that address can read the page");
  }
  return page;
}

}  // namespace bydiv
