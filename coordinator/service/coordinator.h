// The coordinator as a whole: a database, the scheduler on it, and the gRPC services of proto/.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/store/settings.h"
#include "proto/security.h"

namespace grpc {
class Channel;
}

namespace bydiv {

class Store;

struct Listener {
  std::string host;  // an IPv6 address without its brackets
  int port = 0;      // 0 takes a free one
  // TLS and tokens. Without them, an address that is not loopback needs `insecure`.
  std::optional<Security> security = {};
  bool insecure = false;
};

struct CoordinatorOptions {
  // Created if missing, unless read-only. ":memory:" is an empty database that leaves no file.
  std::filesystem::path database;
  // Reads a file that another process may own. Calls that would change it are refused.
  bool read_only = false;
  // For `search`: leases left by an earlier process are taken back at once, and only the jobs
  // submitted to this coordinator are worked on.
  bool embedded = false;
  std::optional<Listener> listener = {};  // without one, no port is opened
  Settings settings = {};
  Clocks clocks = {};
};

class Coordinator {
 public:
  // Starts serving. Throws DatabaseInUse (an InputError) if another coordinator owns the database,
  // and InputError if it is foreign, too new or unwritable, if the address is taken or not allowed,
  // or if a setting is out of range.
  explicit Coordinator(const CoordinatorOptions& options);
  // Ends waiting calls, lets running ones finish, and closes the database.
  ~Coordinator();

  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;

  // Reaches every service without a port or a token.
  [[nodiscard]] std::shared_ptr<grpc::Channel> channel();

  // The port that is listened on, or 0.
  [[nodiscard]] int port() const;

  [[nodiscard]] Store& store();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace bydiv
