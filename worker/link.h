// The worker service of proto/bydiv/v1/worker.proto, which explains each field, in plain types.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "client/connection.h"
#include "common/report.h"

namespace bydiv::worker {

struct Session {
  i64 id = 0;
  Seconds report_interval{};
};

// The answer to a request for work.
struct Acquired {
  std::optional<Offer> offer;
  bool idle = false;
  bool drain = false;
};

// Thread-safe. Each call is one attempt, and throws CallError if it fails.
class Link {
 public:
  virtual ~Link() = default;

  virtual Session open_session(const Registration& identity, const std::stop_token& stop) = 0;
  // Waits a while if there is no work, but with `return_when_idle` not once the fleet is idle.
  virtual Acquired acquire(i64 session, const std::vector<i64>& held, bool return_when_idle,
                           const std::stop_token& stop) = 0;
  virtual Receipt report(const Report& report, const std::stop_token& stop) = 0;
  virtual void close_session(i64 session, Seconds timeout) = 0;
};

[[nodiscard]] std::shared_ptr<Link> make_grpc_link(const RpcConnection& connection);

}  // namespace bydiv::worker
