// What each address of the status page answers, apart from HTTP itself.
#pragma once

#include <memory>
#include <string>

#include "coordinator/web/command_access.h"
#include "coordinator/web/http_server.h"

namespace grpc {
class Channel;
}

namespace bydiv {

// Thread-safe.
class PageRoutes {
 public:
  using Parameters = HttpRequest::Parameters;

  PageRoutes(const std::shared_ptr<grpc::Channel>& channel, const CommandAccess& commands);
  ~PageRoutes();

  // A fault becomes a status, with its cause as the body.
  [[nodiscard]] HttpReply get(const std::string& path, const Parameters& parameters);

 private:
  struct Api;
  std::unique_ptr<Api> api_;
};

}  // namespace bydiv
