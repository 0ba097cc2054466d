#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "common/limits.h"
#include "common/math/numbers.h"
#include "coordinator/jobs/job_factors.h"
#include "coordinator/queries/status_messages.h"
#include "coordinator/scheduler.h"
#include "coordinator/service/services.h"
#include "coordinator/service/snapshot.h"
#include "coordinator/service/transport/handlers.h"
#include "proto/bydiv/v1/operator.grpc.pb.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

constexpr i64 kStatusRowsPerPage = 1000;
constexpr size_t kJobFactorsPerPage = 50'000;
constexpr size_t kBackupBytesPerMessage = 1 << 20;

// A page token is the two numbers after which the next page starts.
std::pair<u256, u256> read_page_token(const std::string& token, u256 most_first, u256 most_second) {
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
  page.set_revision(1);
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

void read_job_factors(Connection& db, const v1::ListJobFactorsRequest& request,
                      v1::ListJobFactorsResponse& response) {
  const auto token = read_page_token(request.page_token(), kMaxU64, kMaxU256);
  const FactorPage page =
      job_factors(db, load_job(db, static_cast<i64>(request.job())),
                  {static_cast<u64>(token.first), token.second}, kJobFactorsPerPage);
  to_proto(page.factors, response.mutable_factors());
  if (page.next) {
    response.set_next_page_token(fmt::format("{}:{}", page.next->exponent, page.next->divisor));
  }
}

// Gathers the messages of one Submit, and then enters the job.
class JobReceiver {
 public:
  explicit JobReceiver(Scheduler& scheduler) : scheduler_(scheduler) {}

  void add(const v1::SubmitRequest& part) {
    const std::span exponents(part.exponents().data(), part.exponents_size());
    if (exponents.size() > kMaxExponentsPerMessage ||
        list_.size() + exponents.size() > kMaxListedExponents) {
      throw InputError(fmt::format("a list may hold {} exponents, and each of its messages {}",
                                   kMaxListedExponents, kMaxExponentsPerMessage));
    }
    list_.append(exponents);
    if (!first_) first_ = part;
  }

  void complete(v1::SubmitResponse& response) {
    if (!first_) throw InputError("no job was sent");
    const v1::SubmitRequest& first = *first_;
    if (first.has_exponent_count() && list_.size() != first.exponent_count()) {
      throw InputError(fmt::format("the list has {} exponents, not the {} that were announced",
                                   list_.size(), first.exponent_count()));
    }
    JobSpec spec = from_proto(first.spec(), list_.span());
    const Submission submission(std::move(spec), std::move(list_), first.priority());
    const Submitted result =
        first.dry_run()
            ? scheduler_.store().read([&](Connection& db) { return dry_run(db, submission); })
            : scheduler_.submit(submission);
    to_proto(result.status, response.mutable_job());
    response.set_already_known(result.already_known);
    response.set_factor_cursor(result.last_batch);
  }

 private:
  Scheduler& scheduler_;
  std::optional<v1::SubmitRequest> first_;
  ExponentSet list_;
};

// Takes a snapshot of the database, and sends it part by part.
class BackupSender {
 public:
  explicit BackupSender(Scheduler& scheduler) : scheduler_(scheduler) {}

  bool next(const v1::BackupRequest& /*request*/, v1::BackupResponse& part) {
    if (!copy_) {
      copy_ = std::make_shared<std::ifstream>(open_snapshot(scheduler_.store(), scheduler_.now()));
    }
    std::string& bytes = *part.mutable_data();
    bytes.resize(kBackupBytesPerMessage);
    bytes.resize(copy_->read(bytes.data(), std::ssize(bytes)).gcount());
    return !bytes.empty();
  }

 private:
  Scheduler& scheduler_;
  std::shared_ptr<std::ifstream> copy_;
};

}  // namespace

void add_operator_service(ServiceTable& table, Lane& lane, Scheduler& scheduler) {
  using Service = v1::OperatorService::AsyncService;
  Handlers<Service> service(table, lane);
  Store& store = scheduler.store();

  service.upload(&Service::RequestSubmit, JobReceiver(scheduler));
  service.unary(&Service::RequestGetStatus, [&](const auto& request, auto& response) {
    store.read([&](Connection& db) { read_status_page(db, scheduler.now(), request, response); });
    response.set_storage_error(store.storage_error());
  });
  service.waiting(&Service::RequestWatchJob, [&](const auto& request, auto& response) {
    return store.read([&](Connection& db) { return read_job_news(db, request, response); });
  });
  service.unary(&Service::RequestListJobFactors, [&](const auto& request, auto& response) {
    store.read([&](Connection& db) { read_job_factors(db, request, response); });
  });
  service.unary(&Service::RequestCancel, [&](const auto& request, auto& response) {
    to_proto(scheduler.cancel(static_cast<i64>(request.job())), response.mutable_job());
  });
  service.unary(&Service::RequestRetry, [&](const auto& request, auto& response) {
    response.set_units(static_cast<u32>(scheduler.retry(static_cast<i64>(request.job()))));
  });
  service.unary(&Service::RequestLiftQuarantine, [&](const auto& request, auto& response) {
    response.set_devices(static_cast<u32>(scheduler.lift_quarantine(request.device())));
  });
  service.download(&Service::RequestBackup, BackupSender(scheduler));
}

}  // namespace bydiv
