#include "cli/operator_client.h"

#include "common/errors.h"
#include "proto/bydiv/v1/operator.grpc.pb.h"
#include "proto/convert.h"
#include "proto/limits.h"

namespace bydiv {
namespace {

using OperatorStub = v1::OperatorService::Stub;

constexpr double kSubmitSeconds = 1800;  // a list can hold 100 million exponents
constexpr double kBackupSeconds = 6 * 3600;

}  // namespace

void describe_work(const Work& work, v1::JobSpec* spec) {
  to_proto(work.block, spec->mutable_block());
  if (work.block.exponents.selection == Exponents::Selection::kOnlyListed) {
    v1::Exponents* const exponents = spec->mutable_block()->mutable_exponents();
    exponents->Clear();
    exponents->set_selection(v1::Exponents::SELECTION_ONLY_LISTED);
  }
  spec->set_method(to_proto(work.method));
  spec->set_stop_at_first(work.stop_at_first);
  spec->set_skip_factored(work.skip_factored);
  if (work.witness_bits) spec->set_witness_bits(*work.witness_bits);
}

v1::SubmitResponse OperatorClient::submit(const Work& work, int priority) const {
  v1::SubmitRequest request;
  request.set_priority(priority);
  return send_job(work, std::move(request));
}

v1::SubmitResponse OperatorClient::dry_run(const Work& work) const {
  v1::SubmitRequest request;
  request.set_dry_run(true);
  return send_job(work, std::move(request));
}

v1::GetStatusResponse OperatorClient::status(Jobs jobs) const {
  v1::GetStatusRequest request;
  request.set_without_jobs(jobs == Jobs::kNone);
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

v1::SubmitResponse OperatorClient::send_job(const Work& work, v1::SubmitRequest first) const {
  describe_work(work, first.mutable_spec());
  first.mutable_exponents()->Add(work.block.exponents.listed.begin(),
                                 work.block.exponents.listed.end());
  first.set_exponent_count(first.exponents_size() + (work.long_list ? work.long_list->size() : 0));
  OperatorStub stub(connection_.channel());
  v1::SubmitResponse response;
  call(kSubmitSeconds, [&](grpc::ClientContext* context) {
    const auto stream = stub.Submit(context, &response);
    bool open = stream->Write(first);  // if not, Finish() tells why
    if (work.long_list) {
      work.long_list->for_each_list(kMaxExponentsPerMessage, [&](const std::vector<u64>& part) {
        v1::SubmitRequest next;
        next.mutable_exponents()->Add(part.begin(), part.end());
        open = open && stream->Write(next);
      });
    }
    if (open) stream->WritesDone();
    return stream->Finish();
  });
  return response;
}

void OperatorClient::call(double timeout_seconds, const Connection::Call& body) const {
  try {
    connection_.call(std::chrono::duration<double>(timeout_seconds), stop_, body);
  } catch (const CallError& error) {
    if (error.kind() == CallError::Kind::kInvalid || error.kind() == CallError::Kind::kNotFound) {
      throw InputError(error.what());
    }
    throw;
  }
}

}  // namespace bydiv
