#include <fmt/format.h>

#include "common/limits.h"
#include "coordinator/service/call_status.h"
#include "coordinator/service/long_poll.h"
#include "coordinator/service/services.h"
#include "proto/bydiv/v1/worker.grpc.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

class WorkerHandlers final : public v1::WorkerService::Service {
 public:
  explicit WorkerHandlers(Scheduler& scheduler) : scheduler_(scheduler) {}

  grpc::Status Register(grpc::ServerContext* /*call*/, const v1::RegisterRequest* request,
                        v1::RegisterResponse* response) override {
    return answer([&] {
      if (request->protocol_version() != kProtocolVersion) {
        throw Refused(fmt::format(
            "the worker speaks protocol version {} and the coordinator {}; upgrade the older one",
            request->protocol_version(), kProtocolVersion));
      }
      response->set_session(scheduler_.register_device(
          {request->worker_name(), request->device_id(), request->device_name(),
           request->program_version(), request->speed(), request->other_arithmetic_speed()}));
      response->set_lease_seconds(scheduler_.settings().lease.count());
      response->set_report_seconds(scheduler_.report_period().count());
    });
  }

  grpc::Status Acquire(grpc::ServerContext* call, const v1::AcquireRequest* request,
                       v1::AcquireResponse* response) override {
    return answer([&] {
      const std::vector<i64> held(request->held().begin(), request->held().end());
      Dispatch result;
      // Time alone can change the answer: a slower device falls behind, or an auditor goes offline.
      long_poll(*call, request->wait_seconds(), scheduler_.work_changed(),
                scheduler_.report_period(), [&] {
                  result = scheduler_.acquire(static_cast<i64>(request->session()), held);
                  return result.offer || (result.idle && request->return_when_idle());
                });
      if (result.offer) to_proto(*result.offer, response->mutable_lease());
      response->set_idle(result.idle);
    });
  }

  grpc::Status Report(grpc::ServerContext* /*call*/, const v1::ReportRequest* request,
                      v1::ReportResponse* response) override {
    return answer([&] {
      const Receipt receipt = scheduler_.report(from_proto(*request));
      if (receipt.wanted) to_proto(*receipt.wanted, response->mutable_wanted());
      response->mutable_closed()->Add(receipt.closed.begin(), receipt.closed.end());
    });
  }

  grpc::Status Unregister(grpc::ServerContext* /*call*/, const v1::UnregisterRequest* request,
                          v1::UnregisterResponse* /*response*/) override {
    return answer([&] { scheduler_.unregister(static_cast<i64>(request->session())); });
  }

 private:
  Scheduler& scheduler_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_worker_service(Scheduler& scheduler) {
  return std::make_unique<WorkerHandlers>(scheduler);
}

}  // namespace bydiv
