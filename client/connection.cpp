#include "client/connection.h"

#include <fmt/format.h>
#include <grpc/support/log.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <cstdlib>

#include "common/limits.h"

namespace bydiv {

struct RpcConnection::State {
  std::shared_ptr<grpc::ChannelInterface> channel;
  std::string peer = "the coordinator";
  std::string token;
  // Whether the next call waits for the channel to connect. During an outage, every other call
  // does. A call that does not wait fails at once and learns the cause, for the log; one that waits
  // keeps gRPC trying to connect.
  std::atomic<bool> wait_for_ready = false;
};

namespace {

grpc::ChannelArguments client_channel_arguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);  // http_proxy would capture even localhost
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);  // each RpcConnection has its own socket
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 200);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 5000);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 5000);
  // Pings uncover a coordinator whose machine vanished without closing the connection.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 2 * kMinKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

CallError unavailable_error(const std::string& peer, const std::string& cause, bool tls) {
  const auto says = [&](std::string_view text) { return cause.find(text) != std::string::npos; };
  if (says("certificate verify failed")) {
    return {CallError::Kind::kRefused,
            fmt::format("{} has a certificate that these credentials do not trust", peer)};
  }
  if (says("wrong version number")) {
    return {CallError::Kind::kRefused, fmt::format("{} does not use TLS", peer)};
  }
  const bool dropped = says("failed to connect") && (says("Socket closed") || says("reset by"));
  return {CallError::Kind::kOutage,
          fmt::format("{} is unavailable: {}{}", peer, cause,
                      dropped && !tls ? "; if it uses TLS, give --credentials" : "")};
}

CallError to_call_error(const grpc::Status& status, const std::string& peer, bool tls) {
  const std::string cause = status.error_message();
  switch (status.error_code()) {
    case grpc::StatusCode::NOT_FOUND:
      return {CallError::Kind::kNotFound, cause};
    case grpc::StatusCode::INVALID_ARGUMENT:
      return {CallError::Kind::kInvalid, cause};
    case grpc::StatusCode::FAILED_PRECONDITION:
    case grpc::StatusCode::UNAUTHENTICATED:
    case grpc::StatusCode::PERMISSION_DENIED:
      return {CallError::Kind::kRefused, fmt::format("{} refused: {}", peer, cause)};
    case grpc::StatusCode::RESOURCE_EXHAUSTED:
      // gRPC gives this code both to a message that is too large and to a passing shortage.
      if (cause.find("larger than max") == std::string::npos) {
        return unavailable_error(peer, cause, tls);
      }
      return {CallError::Kind::kRefused, fmt::format("{} refused: {}", peer, cause)};
    case grpc::StatusCode::INTERNAL:
    case grpc::StatusCode::DATA_LOSS:
      return {CallError::Kind::kFault, fmt::format("{} failed: {}", peer, cause)};
    case grpc::StatusCode::UNIMPLEMENTED:
      return {CallError::Kind::kRefused,
              fmt::format("{} does not know this call: its version is incompatible", peer)};
    case grpc::StatusCode::DEADLINE_EXCEEDED:
      return {CallError::Kind::kOutage, fmt::format("{} did not answer in time", peer)};
    default:
      return unavailable_error(peer, cause, tls);
  }
}

}  // namespace

void set_up_grpc() {
  // The default, c-ares, ignores nsswitch.conf, and so misses names from mDNS, LDAP or Slurm.
  setenv("GRPC_DNS_RESOLVER", "native", /*overwrite=*/0);
  gpr_set_log_function([](gpr_log_func_args* entry) { spdlog::debug("gRPC: {}", entry->message); });
}

RpcConnection::RpcConnection(std::shared_ptr<grpc::Channel> channel)
    : state_(std::make_shared<State>()) {
  state_->channel = std::move(channel);
}

RpcConnection::RpcConnection(const std::string& address,
                             const std::optional<ClientCredentials>& credentials)
    : state_(std::make_shared<State>()) {
  grpc::ChannelArguments arguments = client_channel_arguments();
  std::shared_ptr<grpc::ChannelCredentials> security = grpc::InsecureChannelCredentials();
  if (credentials) {
    security = grpc::SslCredentials({credentials->authority_pem, "", ""});
    arguments.SetSslTargetNameOverride(kCoordinatorTlsName);
    state_->token = credentials->token;
  }
  // Without dns:///, gRPC would take a host named "unix" for the scheme of a Unix socket.
  state_->channel = grpc::CreateCustomChannel("dns:///" + address, security, arguments);
  state_->peer = "the coordinator at " + address;
}

const std::shared_ptr<grpc::ChannelInterface>& RpcConnection::channel() const {
  return state_->channel;
}

void RpcConnection::call(Seconds timeout, const std::stop_token& stop, const Call& body) const {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::duration_cast<std::chrono::microseconds>(timeout));
  context.set_wait_for_ready(state_->wait_for_ready);
  const bool tls = !state_->token.empty();
  if (tls) context.AddMetadata(kAuthorizationKey, kAuthorizationPrefix + state_->token);

  const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
  const grpc::Status status = body(&context);
  state_->wait_for_ready = status.error_code() == grpc::StatusCode::UNAVAILABLE;
  if (status.ok()) return;
  if (stop.stop_requested()) throw CallError(CallError::Kind::kStopped, "interrupted");
  throw to_call_error(status, state_->peer, tls);
}

}  // namespace bydiv
