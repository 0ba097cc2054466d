#pragma once

#include <memory>

#include "cli/options/source_options.h"
#include "client/connection.h"

namespace bydiv {

class Coordinator;

[[nodiscard]] RpcConnection connect_to(const Remote& remote);

// A coordinator to call: a running one, or one in this process that serves a database file. So a
// command has one path for --db and for --coordinator.
class Endpoint {
 public:
  enum class Access {
    kRead,    // works beside a running coordinator
    kChange,  // the file must exist, and no coordinator may be running on it
    kCreate,  // as kChange, but a missing file is made
  };

  Endpoint(const Source& source, Access access);
  ~Endpoint();

  [[nodiscard]] const RpcConnection& connection() const { return connection_; }

 private:
  std::unique_ptr<Coordinator> local_;
  RpcConnection connection_;
};

}  // namespace bydiv
