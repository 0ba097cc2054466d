// Many idle workers, each on a connection of its own, that cost the test no thread.
#pragma once

#include <grpcpp/completion_queue.h>

#include <list>
#include <memory>
#include <string>

#include "client/connection.h"
#include "common/limits.h"
#include "proto/bydiv/v1/worker.grpc.pb.h"
#include "tests/support/harness.h"

namespace bydiv::test {

class WaitingWorkers {
 public:
  // Registers them all, and then has each ask for work.
  WaitingWorkers(const std::string& address, int count) {
    for (int i = 0; i < count; ++i) workers_.emplace_back(address, "w" + std::to_string(i));
    for (Worker& worker : workers_) {
      worker.call = worker.stub.AsyncAcquire(&worker.context, worker.request, &queue_);
      worker.call->Finish(&worker.response, &worker.status, &worker);
    }
  }

  ~WaitingWorkers() {
    for (Worker& worker : workers_) worker.context.TryCancel();
    queue_.Shutdown();
    while (next_answered() != nullptr) {
    }
  }

  // Waits for the next answer, and returns whether it is a lease.
  [[nodiscard]] bool next_gets_work() { return next_answered()->response.has_lease(); }

  // Waits for the answers of those that have had none, and returns how many were errors.
  [[nodiscard]] int count_errors() {
    queue_.Shutdown();
    int errors = 0;
    while (const Worker* worker = next_answered()) errors += worker->status.ok() ? 0 : 1;
    return errors;
  }

 private:
  struct Worker {
    Worker(const std::string& address, const std::string& name)
        : connection(address, std::nullopt), stub(connection.channel()) {
      v1::RegisterRequest identity;
      identity.set_protocol_version(kProtocolVersion);
      identity.set_worker_name(name);
      identity.set_device_id(name);
      identity.set_device_name("idle");
      identity.set_speed(1e9);
      v1::RegisterResponse registered;
      connection.call(kPatience, {}, [&](grpc::ClientContext* registering) {
        return stub.Register(registering, identity, &registered);
      });
      request.set_session(registered.session());
      request.set_wait_seconds(kMaxWaitSeconds);
    }

    RpcConnection connection;
    v1::WorkerService::Stub stub;
    grpc::ClientContext context;
    v1::AcquireRequest request;
    v1::AcquireResponse response;
    grpc::Status status;
    std::unique_ptr<grpc::ClientAsyncResponseReader<v1::AcquireResponse>> call;
  };

  const Worker* next_answered() {
    void* worker = nullptr;
    bool ok = false;
    return queue_.Next(&worker, &ok) ? static_cast<Worker*>(worker) : nullptr;
  }

  grpc::CompletionQueue queue_;
  std::list<Worker> workers_;
};

}  // namespace bydiv::test
