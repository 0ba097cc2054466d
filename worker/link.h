// The worker service of proto/bydiv/v1/worker.proto, which explains each field, in plain types.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "common/block.h"
#include "worker/connection.h"

namespace bydiv::worker {

using Duration = std::chrono::duration<double>;

struct Identity {
  std::string program_version;
  std::string worker_name;
  std::string device_id;
  std::string device_name;
  double speed = 0;
  double other_arithmetic_speed = 0;
};

struct Session {
  u64 id = 0;
  Duration report_interval{};
};

struct Lease {
  u64 id = 0;
  u64 job = 0;
  Task task;
  Cut cut = Cut::kRange;
  bool other_arithmetic = false;
  bool report_factors_at_once = false;
};

struct Offer {
  std::optional<Lease> lease;
  bool idle = false;
};

enum class Ending { kNone, kReleased, kFailed };

struct Report {
  u64 lease = 0;
  std::optional<Interval<u128>> searched;
  Findings findings;
  Duration busy{};
  u64 slices = 0;
  std::vector<u64> held;
  Ending ending = Ending::kNone;
  std::string error;
};

struct Receipt {
  std::optional<Interval<u128>> wanted;
  std::vector<u64> closed;
};

// Thread-safe. Each call is one attempt, and throws CallError if it fails.
class Link {
 public:
  virtual ~Link() = default;

  virtual Session open_session(const Identity& identity, const std::stop_token& stop) = 0;
  // Waits a while if there is no work, but with `return_when_idle` not once the fleet is idle.
  virtual Offer acquire(u64 session, const std::vector<u64>& held, bool return_when_idle,
                        const std::stop_token& stop) = 0;
  virtual Receipt report(u64 session, const Report& report, const std::stop_token& stop) = 0;
  virtual void close_session(u64 session, Duration timeout) = 0;
};

[[nodiscard]] std::shared_ptr<Link> make_grpc_link(const Connection& connection);

}  // namespace bydiv::worker
