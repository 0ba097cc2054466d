// Who may call what on the listening port. The in-process channel is open to every call.
#pragma once

#include <memory>
#include <string_view>

#include "coordinator/service/coordinator.h"

namespace grpc {
class ServerCredentials;
}

namespace bydiv {

enum class Role { kStranger, kWorker, kReader, kOperator };

[[nodiscard]] Role role_of(std::string_view token, const Security& security);

// With security: TLS, and a check of each call's token before its message is read. Health needs no
// token. An operator may call everything, a reader the calls that the .proto files mark as
// NO_SIDE_EFFECTS, and a worker only what it needs for its work.
// Throws InputError for an address beyond loopback with neither security nor `insecure`.
[[nodiscard]] std::shared_ptr<grpc::ServerCredentials> port_credentials(const Listener& listener);

}  // namespace bydiv
