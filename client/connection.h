// The client's end of a channel to a coordinator, for workers and operators alike.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "common/base/time.h"

namespace grpc {
class Channel;
class ChannelInterface;
class ClientContext;
class Status;
}  // namespace grpc

namespace bydiv {

// A fleet's authority signs one certificate, for this name. Clients check it in place of the host
// name, so the coordinator can move.
inline constexpr char kCoordinatorTlsName[] = "bydiv-coordinator";

struct ClientCredentials {
  std::string authority_pem;
  std::string token;
};

// A call to the coordinator that failed.
class CallError : public std::runtime_error {
 public:
  enum class Kind {
    kOutage,    // the same call may succeed later
    kFault,     // the coordinator has met a defect, or a damaged database
    kStopped,   // the caller's stop token ended it
    kNotFound,  // no such session, job or device
    kInvalid,   // the coordinator found the request malformed
    kRefused,   // the same call would fail again
  };

  CallError(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// Call it once, before any thread starts. It has gRPC look up host names as other programs do, and
// turns gRPC's own log lines, which repeat what calls report, into debug messages.
void set_up_grpc();

// Cheap to copy, and thread-safe.
class RpcConnection {
 public:
  using Call = std::function<grpc::Status(grpc::ClientContext*)>;

  // To a coordinator in this process.
  explicit RpcConnection(std::shared_ptr<grpc::Channel> channel);
  // To HOST:PORT. It connects at the first call, and again whenever the link breaks.
  RpcConnection(const std::string& address, const std::optional<ClientCredentials>& credentials);

  [[nodiscard]] const std::shared_ptr<grpc::ChannelInterface>& channel() const;

  // Runs one call, streaming or not, in a context that has the token and the deadline and that
  // `stop` cancels. Throws CallError unless it returns OK.
  void call(Seconds timeout, const std::stop_token& stop, const Call& body) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace bydiv
