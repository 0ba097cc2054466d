#include "proto/bydiv/v1/worker.grpc.pb.h"
#include "proto/convert.h"
#include "proto/limits.h"
#include "worker/link.h"

namespace bydiv::worker {
namespace {

constexpr Duration kCallTimeout{20};
constexpr Duration kReportTimeout{60};  // the coordinator checks every hit before it answers
constexpr Duration kAcquireWait{20};

Lease lease_from_proto(const v1::Lease& message) {
  return {message.id(),
          message.job(),
          from_proto(message.task()),
          from_proto(message.cut()),
          message.arithmetic() == v1::Lease::ARITHMETIC_OTHER,
          message.report_factors_at_once()};
}

v1::ReportRequest report_to_proto(u64 session, const Report& report) {
  v1::ReportRequest request;
  request.set_session(session);
  request.set_lease(report.lease);
  if (report.searched) to_proto(*report.searched, request.mutable_searched());
  to_proto(report.findings.factors, request.mutable_factors());
  to_proto(report.findings.witnesses, request.mutable_witnesses());
  request.set_busy_seconds(report.busy.count());
  request.set_slices(report.slices);
  request.mutable_held()->Add(report.held.begin(), report.held.end());
  if (report.ending == Ending::kReleased) request.set_ending(v1::ReportRequest::ENDING_RELEASED);
  if (report.ending == Ending::kFailed) request.set_ending(v1::ReportRequest::ENDING_FAILED);
  request.set_error(report.error);
  return request;
}

class GrpcLink final : public Link {
 public:
  explicit GrpcLink(const Connection& connection)
      : connection_(connection), stub_(connection.channel()) {}

  Session open_session(const Identity& identity, const std::stop_token& stop) override {
    v1::RegisterRequest request;
    request.set_protocol_version(kProtocolVersion);
    request.set_program_version(identity.program_version);
    request.set_worker_name(identity.worker_name);
    request.set_device_id(identity.device_id);
    request.set_device_name(identity.device_name);
    request.set_speed(identity.speed);
    request.set_other_arithmetic_speed(identity.other_arithmetic_speed);
    const auto response = call(&Stub::Register, request, kCallTimeout, stop);
    return {response.session(), Duration(response.report_seconds())};
  }

  Offer acquire(u64 session, const std::vector<u64>& held, bool return_when_idle,
                const std::stop_token& stop) override {
    v1::AcquireRequest request;
    request.set_session(session);
    request.mutable_held()->Add(held.begin(), held.end());
    request.set_wait_seconds(kAcquireWait.count());
    request.set_return_when_idle(return_when_idle);
    const auto response = call(&Stub::Acquire, request, kAcquireWait + kCallTimeout, stop);
    if (!response.has_lease()) return {std::nullopt, response.idle()};
    return {lease_from_proto(response.lease())};
  }

  Receipt report(u64 session, const Report& report, const std::stop_token& stop) override {
    const auto response =
        call(&Stub::Report, report_to_proto(session, report), kReportTimeout, stop);
    Receipt receipt{std::nullopt, {response.closed().begin(), response.closed().end()}};
    if (response.has_wanted()) receipt.wanted = from_proto(response.wanted());
    return receipt;
  }

  void close_session(u64 session, Duration timeout) override {
    v1::UnregisterRequest request;
    request.set_session(session);
    call(&Stub::Unregister, request, timeout, {});
  }

 private:
  using Stub = v1::WorkerService::Stub;

  template <class Request, class Response>
  Response call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request, Duration timeout, const std::stop_token& stop) {
    Response response;
    connection_.call(timeout, stop, [&](grpc::ClientContext* context) {
      return (stub_.*method)(context, request, &response);
    });
    return response;
  }

  Connection connection_;
  Stub stub_;
};

}  // namespace

std::shared_ptr<Link> make_grpc_link(const Connection& connection) {
  return std::make_shared<GrpcLink>(connection);
}

}  // namespace bydiv::worker
