// Who may call what on the listening port. The in-process channel is open to every call.
#pragma once

#include <memory>

#include "coordinator/service/coordinator.h"

namespace grpc {
class ServerCredentials;
}

namespace bydiv {

// With security: TLS, and a check of each call's token before its message is read. Health needs no
// token. A worker's opens the worker service, reflection and RecordBenchmark; an operator's, all.
// Throws InputError for an address beyond loopback with neither security nor `insecure`.
[[nodiscard]] std::shared_ptr<grpc::ServerCredentials> port_credentials(const Listener& listener);

}  // namespace bydiv
