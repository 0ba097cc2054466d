#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "common/limits.h"
#include "common/math/numbers.h"
#include "coordinator/jobs/job_factors.h"
#include "coordinator/queries/status_messages.h"
#include "coordinator/service/call_status.h"
#include "coordinator/service/long_poll.h"
#include "coordinator/service/services.h"
#include "coordinator/service/snapshot.h"
#include "proto/bydiv/v1/operator.grpc.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

constexpr i64 kStatusRowsPerPage = 1000;
constexpr size_t kJobFactorsPerPage = 50'000;
constexpr size_t kBackupBytesPerMessage = 1 << 20;

// A page token is the two numbers after which the next page starts.
std::pair<u128, u128> read_page_token(const std::string& token, u128 most_first, u128 most_second) {
  if (token.empty()) return {0, 0};
  const std::pair<std::string, std::string> parts = absl::StrSplit(token, absl::MaxSplits(':', 1));
  return {parse_number(parts.first, "page token", most_first),
          parse_number(parts.second, "page token", most_second)};
}

void read_status_page(Connection& db, Seconds now, const v1::GetStatusRequest& request,
                      v1::GetStatusResponse& page) {
  const std::string& token = request.page_token();
  auto [last_job, last_device] = read_page_token(token, INT64_MAX, INT64_MAX);
  const i64 most_jobs = request.without_jobs() ? 0 : kStatusRowsPerPage;
  for (const JobStatus& status : job_statuses(db, static_cast<i64>(last_job), most_jobs)) {
    to_proto(status, page.add_jobs());
    last_job = status.job.id;
  }
  for (const DeviceStatus& device :
       device_statuses(db, now, static_cast<i64>(last_device), kStatusRowsPerPage)) {
    to_proto(device, page.add_devices());
    last_device = device.id;
  }
  if (page.jobs_size() == kStatusRowsPerPage || page.devices_size() == kStatusRowsPerPage) {
    page.set_next_page_token(fmt::format("{}:{}", last_job, last_device));
  }
  page.set_now(now.count());
  if (!token.empty()) return;
  for (const SetAsideUnit& unit : set_aside_units(db, 100)) to_proto(unit, page.add_set_aside());
  for (const Event& event : latest_events(db, 20)) to_proto(event, page.add_events());
}

// Returns whether there is anything to tell.
bool read_job_news(Connection& db, const v1::WatchJobRequest& request, v1::WatchJobResponse& out) {
  const JobStatus status = job_status(db, static_cast<i64>(request.job()));
  out.Clear();
  to_proto(status, out.mutable_job());
  if (request.has_factor_cursor()) {
    const FactorNews news =
        job_factor_news(db, status.job, static_cast<i64>(request.factor_cursor()));
    to_proto(news.factors, out.mutable_factors());
    out.set_factor_cursor(news.last_batch);
    out.set_more(news.more);
  }
  return status.job.state != JobState::kActive || out.factors().exponent_gaps_size() > 0;
}

ExponentSet read_exponent_list(const v1::SubmitRequest& first,
                               grpc::ServerReader<v1::SubmitRequest>& stream) {
  ExponentSet list;
  const auto append = [&](const v1::SubmitRequest& part) {
    const std::span exponents(part.exponents().data(), part.exponents_size());
    if (exponents.size() > kMaxExponentsPerMessage ||
        list.size() + exponents.size() > kMaxListedExponents) {
      throw InputError(fmt::format("a list may hold {} exponents, and each of its messages {}",
                                   kMaxListedExponents, kMaxExponentsPerMessage));
    }
    list.append(exponents);
  };
  append(first);
  for (v1::SubmitRequest part; stream.Read(&part);) append(part);
  if (first.has_exponent_count() && list.size() != first.exponent_count()) {
    throw InputError(fmt::format("the list has {} exponents, not the {} that were announced",
                                 list.size(), first.exponent_count()));
  }
  return list;
}

class OperatorHandlers final : public v1::OperatorService::Service {
 public:
  explicit OperatorHandlers(Scheduler& scheduler)
      : scheduler_(scheduler), store_(scheduler.store()) {}

  grpc::Status Submit(grpc::ServerContext* call, grpc::ServerReader<v1::SubmitRequest>* stream,
                      v1::SubmitResponse* response) override {
    return answer([&] {
      v1::SubmitRequest first;
      if (!stream->Read(&first)) throw InputError("no job was sent");
      ExponentSet list = read_exponent_list(first, *stream);
      // A broken stream ends like a whole one.
      if (call->IsCancelled()) throw InputError("the job was not sent to its end");
      JobSpec spec = from_proto(first.spec(), list.span());
      const Submission submission(std::move(spec), std::move(list), first.priority());
      const Submitted result =
          first.dry_run() ? store_.read([&](Connection& db) { return dry_run(db, submission); })
                          : scheduler_.submit(submission);
      to_proto(result.status, response->mutable_job());
      response->set_already_known(result.already_known);
      response->set_factor_cursor(result.last_batch);
    });
  }

  grpc::Status GetStatus(grpc::ServerContext* /*call*/, const v1::GetStatusRequest* request,
                         v1::GetStatusResponse* response) override {
    return answer([&] {
      store_.read(
          [&](Connection& db) { read_status_page(db, scheduler_.now(), *request, *response); });
      response->set_storage_error(store_.storage_error());
    });
  }

  grpc::Status WatchJob(grpc::ServerContext* call, const v1::WatchJobRequest* request,
                        v1::WatchJobResponse* response) override {
    return answer([&] {
      long_poll(*call, request->wait_seconds(), scheduler_.jobs_have_news(),
                scheduler_.report_period(), [&] {
                  return store_.read(
                      [&](Connection& db) { return read_job_news(db, *request, *response); });
                });
    });
  }

  grpc::Status ListJobFactors(grpc::ServerContext* /*call*/,
                              const v1::ListJobFactorsRequest* request,
                              v1::ListJobFactorsResponse* response) override {
    return answer([&] {
      const auto token = read_page_token(request->page_token(), kMaxU64, kMaxU128);
      const FactorPage page = store_.read([&](Connection& db) {
        return job_factors(db, load_job(db, static_cast<i64>(request->job())),
                           {static_cast<u64>(token.first), token.second}, kJobFactorsPerPage);
      });
      to_proto(page.factors, response->mutable_factors());
      if (page.next) {
        response->set_next_page_token(
            fmt::format("{}:{}", page.next->exponent, page.next->divisor));
      }
    });
  }

  grpc::Status Cancel(grpc::ServerContext* /*call*/, const v1::CancelRequest* request,
                      v1::CancelResponse* response) override {
    return answer([&] {
      to_proto(scheduler_.cancel(static_cast<i64>(request->job())), response->mutable_job());
    });
  }

  grpc::Status Retry(grpc::ServerContext* /*call*/, const v1::RetryRequest* request,
                     v1::RetryResponse* response) override {
    return answer([&] {
      response->set_units(static_cast<u32>(scheduler_.retry(static_cast<i64>(request->job()))));
    });
  }

  grpc::Status LiftQuarantine(grpc::ServerContext* /*call*/,
                              const v1::LiftQuarantineRequest* request,
                              v1::LiftQuarantineResponse* response) override {
    return answer([&] {
      response->set_devices(static_cast<u32>(scheduler_.lift_quarantine(request->device())));
    });
  }

  grpc::Status Backup(grpc::ServerContext* /*call*/, const v1::BackupRequest* /*request*/,
                      grpc::ServerWriter<v1::BackupResponse>* stream) override {
    return answer([&] {
      std::ifstream copy = open_snapshot(store_, scheduler_.now());
      v1::BackupResponse part;
      std::string& bytes = *part.mutable_data();
      bytes.resize(kBackupBytesPerMessage);
      while (copy.read(bytes.data(), std::ssize(bytes)).gcount() > 0) {
        bytes.resize(copy.gcount());
        if (!stream->Write(part)) throw StorageError("the backup was broken off");
      }
    });
  }

 private:
  Scheduler& scheduler_;
  Store& store_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_operator_service(Scheduler& scheduler) {
  return std::make_unique<OperatorHandlers>(scheduler);
}

}  // namespace bydiv
