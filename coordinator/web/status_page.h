// The read-only status page and /metrics, over HTTP.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "coordinator/service/coordinator.h"
#include "coordinator/web/command_access.h"

namespace bydiv {

class HttpServer;
class PageRoutes;

struct PageOptions {
  std::string host;  // an IPv6 address without its brackets
  int port = 0;      // 0 takes a free one
  // Used unless the host is loopback: then HTTPS, and every request needs the token of a
  // reader or an operator.
  std::optional<Security> security = {};
  // Allows any host without `security`, and requests that name any host.
  bool insecure = false;
  CommandAccess commands = {};
};

// Throws InputError if the address is not allowed.
void check_page_options(const PageOptions& options);

class StatusPage {
 public:
  // Starts serving. It gets its data through the channel. Throws InputError if the address is
  // taken or not allowed.
  StatusPage(const std::shared_ptr<grpc::Channel>& channel, PageOptions options);
  ~StatusPage();

  StatusPage(const StatusPage&) = delete;
  StatusPage& operator=(const StatusPage&) = delete;

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  std::unique_ptr<PageRoutes> routes_;
  std::unique_ptr<HttpServer> server_;
  std::string url_;
};

}  // namespace bydiv
