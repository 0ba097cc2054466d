#include "client/operator_client.h"

#include <fmt/format.h>

#include "common/abilities.h"
#include "common/base/errors.h"
#include "proto/bydiv/v1/operator.grpc.pb.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

using OperatorStub = v1::OperatorService::Stub;

constexpr double kSubmitSeconds = 1800;  // a list can hold 100 million exponents
constexpr double kBackupSeconds = 6 * 3600;

}  // namespace

v1::GetStatusResponse OperatorClient::status(Jobs jobs) const {
  v1::GetStatusRequest request;
  request.set_without_jobs(jobs != Jobs::kAll);
  request.set_with_queue(jobs != Jobs::kNone);
  v1::GetStatusResponse all;
  do {
    const v1::GetStatusResponse page = unary(&OperatorStub::GetStatus, request);
    all.MergeFrom(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

v1::WatchJobResponse OperatorClient::watch(const v1::WatchJobRequest& request) const {
  return unary(&OperatorStub::WatchJob, request);
}

v1::ListJobFactorsResponse OperatorClient::job_factors(u64 job, const std::string& page) const {
  v1::ListJobFactorsRequest request;
  request.set_job(job);
  request.set_page_token(page);
  return unary(&OperatorStub::ListJobFactors, request);
}

v1::Job OperatorClient::cancel(u64 job) const {
  v1::CancelRequest request;
  request.set_job(job);
  return unary(&OperatorStub::Cancel, request).job();
}

v1::SteerJobsResponse OperatorClient::steer(const v1::SteerJobsRequest& request) const {
  return unary(&OperatorStub::SteerJobs, request);
}

v1::DrainResponse OperatorClient::drain(const std::string& worker) const {
  v1::DrainRequest request;
  request.set_worker(worker);
  return unary(&OperatorStub::Drain, request);
}

u64 OperatorClient::clear_alarms(u64 most) const {
  v1::ClearAlarmsRequest request;
  request.set_most(most);
  return unary(&OperatorStub::ClearAlarms, request).alarms();
}

v1::ListEventsResponse OperatorClient::events(const v1::ListEventsRequest& request) const {
  return unary(&OperatorStub::ListEvents, request);
}

v1::GetFleetReportResponse OperatorClient::report(const v1::GetFleetReportRequest& request) const {
  return unary(&OperatorStub::GetFleetReport, request);
}

u32 OperatorClient::retry(u64 job) const {
  v1::RetryRequest request;
  request.set_job(job);
  return unary(&OperatorStub::Retry, request).units();
}

u32 OperatorClient::lift_quarantine(const std::string& device) const {
  v1::LiftQuarantineRequest request;
  request.set_device(device);
  return unary(&OperatorStub::LiftQuarantine, request).devices();
}

void OperatorClient::backup(const std::function<void(std::string_view)>& write) const {
  OperatorStub stub(connection_.channel());
  call(kBackupSeconds, [&](grpc::ClientContext* context) {
    const auto stream = stub.Backup(context, {});
    for (v1::BackupResponse part; stream->Read(&part);) write(part.data());
    return stream->Finish();
  });
}

v1::MergeUnitsResponse OperatorClient::merge_units(const v1::MergeUnitsRequest& request) const {
  return unary(&OperatorStub::MergeUnits, request);
}

void OperatorClient::require_newer_than_0_1(std::string_view feature) const {
  v1::GetStatusRequest request;
  request.set_without_jobs(true);
  if (unary(&OperatorStub::GetStatus, request).revision() > 0) return;
  throw InputError(fmt::format(
      "the coordinator runs release 0.1, which does not know {}; upgrade it first", feature));
}

void OperatorClient::require_knowledge_of(const Block& block, std::optional<Method> method) const {
  const Abilities old;
  if (!old.knows(block.form)) {
    require_newer_than_0_1(fmt::format("{} numbers", block.form.word()));
  } else if (method && !old.knows(*method)) {
    require_newer_than_0_1("that method");
  } else if (bit_length(divisor_hull(block).last) > old.divisor_bits) {
    require_newer_than_0_1(fmt::format("divisors past 2^{}", old.divisor_bits));
  }
}

v1::SubmitResponse OperatorClient::send_job(const Work& work, int priority, bool dry_run) const {
  require_knowledge_of(work.spec.block, work.spec.method);
  if (work.spec.is_campaign()) require_newer_than_0_1("campaigns");
  v1::SubmitRequest first;
  first.set_priority(priority);
  first.set_dry_run(dry_run);
  to_proto(work.spec, first.mutable_spec());
  first.set_exponent_count(work.list.size());
  OperatorStub stub(connection_.channel());
  v1::SubmitResponse response;
  call(kSubmitSeconds, [&](grpc::ClientContext* context) {
    const auto stream = stub.Submit(context, &response);
    bool open = stream->Write(first);  // if not, Finish() tells why
    work.list.for_each_part([&](const std::vector<u64>& part) {
      v1::SubmitRequest next;
      next.mutable_exponents()->Add(part.begin(), part.end());
      open = open && stream->Write(next);
    });
    if (open) stream->WritesDone();
    return stream->Finish();
  });
  return response;
}

void OperatorClient::call(double timeout_seconds, const RpcConnection::Call& body) const {
  try {
    connection_.call(Seconds(timeout_seconds), stop_, body);
  } catch (const CallError& error) {
    if (error.kind() == CallError::Kind::kInvalid || error.kind() == CallError::Kind::kNotFound) {
      throw InputError(error.what());
    }
    throw;
  }
}

}  // namespace bydiv
