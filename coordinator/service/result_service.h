#pragma once

#include <memory>

namespace grpc {
class Service;
}

namespace bydiv {

class Scheduler;

// proto/bydiv/v1/results.proto. The scheduler must outlive it.
[[nodiscard]] std::unique_ptr<grpc::Service> make_result_service(Scheduler& scheduler);

}  // namespace bydiv
