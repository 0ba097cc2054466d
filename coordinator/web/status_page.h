// The read-only status page and /metrics, over HTTP.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "coordinator/service/coordinator.h"

namespace bydiv {

struct PageOptions {
  std::string host;  // an IPv6 address without its brackets
  int port = 0;      // 0 takes a free one
  // Used unless the host is loopback: then HTTPS, and an operator's token with every request.
  std::optional<Security> security = {};
  // Allows any host without `security`, and requests that name any host.
  bool insecure = false;
};

// Throws InputError if the address is not allowed.
void check_page_options(const PageOptions& options);

class StatusPage {
 public:
  // Starts serving what the coordinator's own channel tells. Throws InputError if the address is
  // taken or not allowed.
  StatusPage(const std::shared_ptr<grpc::Channel>& channel, const PageOptions& options);
  // Waits for the requests under way.
  ~StatusPage();

  StatusPage(const StatusPage&) = delete;
  StatusPage& operator=(const StatusPage&) = delete;

  [[nodiscard]] const std::string& url() const;

 private:
  struct Serving;
  std::unique_ptr<Serving> serving_;
};

}  // namespace bydiv
