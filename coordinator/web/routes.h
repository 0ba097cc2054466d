// What each address of the status page answers, apart from HTTP itself.
#pragma once

#include <map>
#include <memory>
#include <string>

namespace grpc {
class Channel;
}

namespace bydiv {

struct PageReply {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
};

// Thread-safe.
class PageRoutes {
 public:
  using Parameters = std::map<std::string, std::string>;

  explicit PageRoutes(const std::shared_ptr<grpc::Channel>& channel);
  ~PageRoutes();

  // A fault becomes a status, with its cause as the body.
  [[nodiscard]] PageReply get(const std::string& path, const Parameters& parameters);

 private:
  struct Api;
  std::unique_ptr<Api> api_;
};

}  // namespace bydiv
