// --http, which `search` and `coordinator` share.
#pragma once

#include <memory>
#include <optional>

#include "cli/options/command.h"
#include "coordinator/web/status_page.h"

namespace bydiv {

[[nodiscard]] Option page_option();

// Nothing without --http. Reads --insecure too. Throws InputError for an address that is malformed,
// or that is beyond loopback with neither `security` nor --insecure.
[[nodiscard]] std::optional<PageOptions> read_page_options(const Arguments& arguments,
                                                           const std::optional<Security>& security);

// Serves the page until the returned object is destroyed, and logs its address. Null without
// options.
[[nodiscard]] std::unique_ptr<StatusPage> serve_page(Coordinator& coordinator,
                                                     const std::optional<PageOptions>& options);

}  // namespace bydiv
