#include <fmt/format.h>

#include "common/limits.h"
#include "coordinator/scheduler.h"
#include "coordinator/service/services.h"
#include "coordinator/service/transport/handlers.h"
#include "proto/bydiv/v1/worker.grpc.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

void answer_register(Scheduler& scheduler, const v1::RegisterRequest& request,
                     v1::RegisterResponse& response) {
  if (request.protocol_version() != kProtocolVersion) {
    throw Refused(fmt::format(
        "the worker speaks protocol version {} and the coordinator {}; upgrade the older one",
        request.protocol_version(), kProtocolVersion));
  }
  response.set_session(scheduler.register_device(
      {request.worker_name(), request.device_id(), request.device_name(), request.program_version(),
       request.speed(), request.other_arithmetic_speed(),
       request.has_abilities() ? from_proto(request.abilities()) : Abilities{},
       request.can_drain()}));
  response.set_lease_seconds(scheduler.settings().lease.count());
  response.set_report_seconds(scheduler.report_period().count());
}

// Returns whether the worker need wait no longer.
bool answer_acquire(Scheduler& scheduler, const v1::AcquireRequest& request,
                    v1::AcquireResponse& response) {
  const Dispatch result = scheduler.acquire(static_cast<i64>(request.session()),
                                            {request.held().begin(), request.held().end()});
  if (result.offer) to_proto(*result.offer, response.mutable_lease());
  response.set_idle(result.idle);
  response.set_drain(result.drain);
  return result.offer || result.drain || (result.idle && request.return_when_idle());
}

void answer_report(Scheduler& scheduler, const v1::ReportRequest& request,
                   v1::ReportResponse& response) {
  const Receipt receipt = scheduler.report(from_proto(request));
  if (receipt.wanted) to_proto(*receipt.wanted, response.mutable_wanted());
  response.mutable_closed()->Add(receipt.closed.begin(), receipt.closed.end());
  response.set_drain(receipt.drain);
}

}  // namespace

void add_worker_service(ServiceTable& table, Lane& lane, Scheduler& scheduler) {
  using Service = v1::WorkerService::AsyncService;
  Handlers<Service> service(table, lane);

  service.unary(&Service::RequestRegister, std::bind_front(answer_register, std::ref(scheduler)));
  service.waiting(&Service::RequestAcquire, std::bind_front(answer_acquire, std::ref(scheduler)));
  service.unary(&Service::RequestReport, std::bind_front(answer_report, std::ref(scheduler)));
  service.unary(&Service::RequestUnregister, [&](const auto& request, auto& /*response*/) {
    scheduler.unregister(static_cast<i64>(request.session()));
  });
}

}  // namespace bydiv
