// The services of proto/, which has their contracts. Each keeps a reference to its argument.
#pragma once

#include <memory>

namespace grpc {
class Service;
}

namespace bydiv {

class Scheduler;
class Store;

[[nodiscard]] std::unique_ptr<grpc::Service> make_worker_service(Scheduler& scheduler);
[[nodiscard]] std::unique_ptr<grpc::Service> make_operator_service(Scheduler& scheduler);
[[nodiscard]] std::unique_ptr<grpc::Service> make_result_service(Scheduler& scheduler);
[[nodiscard]] std::unique_ptr<grpc::Service> make_benchmark_service(Store& store);

}  // namespace bydiv
