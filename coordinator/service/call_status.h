// The one place where a fault becomes a gRPC status. Every handler's body runs inside answer().
#pragma once

#include <grpcpp/support/status.h>

#include <functional>

namespace bydiv {

// NotFound is NOT_FOUND, any other InputError INVALID_ARGUMENT, Refused FAILED_PRECONDITION, and
// StorageError UNAVAILABLE. Anything else is logged, and is INTERNAL.
[[nodiscard]] grpc::Status answer(const std::function<void()>& body);

}  // namespace bydiv
