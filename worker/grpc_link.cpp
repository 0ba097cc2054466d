#include "common/limits.h"
#include "proto/bydiv/v1/worker.grpc.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"
#include "worker/link.h"

namespace bydiv::worker {
namespace {

constexpr Seconds kCallTimeout{20};
constexpr Seconds kReportTimeout{60};  // the coordinator checks every hit before it answers
constexpr Seconds kAcquireWait{20};

class GrpcLink final : public Link {
 public:
  explicit GrpcLink(const RpcConnection& connection)
      : connection_(connection), stub_(connection.channel()) {}

  Session open_session(const Registration& identity, const std::stop_token& stop) override {
    v1::RegisterRequest request;
    request.set_protocol_version(kProtocolVersion);
    request.set_program_version(identity.program_version);
    request.set_worker_name(identity.worker);
    request.set_device_id(identity.device_id);
    request.set_device_name(identity.device_name);
    request.set_speed(identity.speed);
    request.set_other_arithmetic_speed(identity.other_arithmetic_speed);
    to_proto(identity.abilities, request.mutable_abilities());
    request.set_can_drain(identity.can_drain);
    const auto response = call(&Stub::Register, request, kCallTimeout, stop);
    return {static_cast<i64>(response.session()), Seconds(response.report_seconds())};
  }

  Acquired acquire(i64 session, const std::vector<i64>& held, bool return_when_idle,
                   const std::stop_token& stop) override {
    v1::AcquireRequest request;
    request.set_session(session);
    request.mutable_held()->Add(held.begin(), held.end());
    request.set_wait_seconds(kAcquireWait.count());
    request.set_return_when_idle(return_when_idle);
    const auto response = call(&Stub::Acquire, request, kAcquireWait + kCallTimeout, stop);
    if (!response.has_lease()) return {std::nullopt, response.idle(), response.drain()};
    return {from_proto(response.lease())};
  }

  Receipt report(const Report& report, const std::stop_token& stop) override {
    v1::ReportRequest request;
    to_proto(report, &request);
    const auto response = call(&Stub::Report, request, kReportTimeout, stop);
    Receipt receipt{
        std::nullopt, {response.closed().begin(), response.closed().end()}, response.drain()};
    if (response.has_wanted()) receipt.wanted = from_proto(response.wanted());
    return receipt;
  }

  void close_session(i64 session, Seconds timeout) override {
    v1::UnregisterRequest request;
    request.set_session(session);
    call(&Stub::Unregister, request, timeout, {});
  }

 private:
  using Stub = v1::WorkerService::Stub;

  template <class Request, class Response>
  Response call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request, Seconds timeout, const std::stop_token& stop) {
    Response response;
    connection_.call(timeout, stop, [&](grpc::ClientContext* context) {
      return (stub_.*method)(context, request, &response);
    });
    return response;
  }

  RpcConnection connection_;
  Stub stub_;
};

}  // namespace

std::shared_ptr<Link> make_grpc_link(const RpcConnection& connection) {
  return std::make_shared<GrpcLink>(connection);
}

}  // namespace bydiv::worker
