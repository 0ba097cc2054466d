#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "common/limits.h"
#include "common/math/numbers.h"
#include "coordinator/jobs/job_factors.h"
#include "coordinator/leasing/old_units.h"
#include "coordinator/queries/fleet_history.h"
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
constexpr size_t kJobsShown = 20;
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
  for (const Event& event : latest_warnings(db, 20)) to_proto(event, page.add_events());
  for (const Alarm& alarm : standing_alarms(db, kStatusRowsPerPage))
    to_proto(alarm, page.add_alarms());
  page.set_alarm_count(alarm_count(db));
  if (!request.with_queue()) return;
  to_proto(queue_status(db, now), page.mutable_queue());
  for (const i64 id : queued_jobs(db, kJobsShown))
    to_proto(job_status(db, id), page.add_queued_jobs());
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
  const JobStatus status = job_status(db, static_cast<i64>(request.job()));
  to_proto(status, response.mutable_job());
  const Hit after{static_cast<u64>(token.first), token.second};
  const FactorPage page = job_factors(db, status.job, after, kJobFactorsPerPage);
  if (after.divisor == 0) {
    response.set_skipped_exponents(count_skipped(db, status.job, after.exponent));
  }
  to_proto(page.factors, response.mutable_factors());
  if (page.next) {
    response.set_next_page_token(fmt::format("{}:{}", page.next->exponent, page.next->divisor));
  }
}

Steering steering_of(const v1::SteerJobsRequest& request) {
  using Request = v1::SteerJobsRequest;
  static_assert(Request::ACTION_RESUME == 1 + int(Steering::Action::kResume));
  static_assert(Request::ACTION_CANCEL == 1 + int(Steering::Action::kCancel));
  static_assert(Request::ACTION_SET_PRIORITY == 1 + int(Steering::Action::kSetPriority));
  if (request.action() == Request::ACTION_UNSPECIFIED ||
      !Request::Action_IsValid(request.action())) {
    throw InputError("unknown action");
  }
  if (request.all() != request.jobs().empty() ||
      std::cmp_greater(request.jobs_size(), kMaxSteeredJobs)) {
    throw InputError(fmt::format("give either 1 to {} jobs, or all", kMaxSteeredJobs));
  }
  Steering steering{.action = static_cast<Steering::Action>(request.action() - 1),
                    .priority = request.priority()};
  if (!request.all()) steering.jobs.emplace(request.jobs().begin(), request.jobs().end());
  return steering;
}

void answer_steering(Scheduler& scheduler, const v1::SteerJobsRequest& request,
                     v1::SteerJobsResponse& response) {
  const Steering steering = steering_of(request);
  const std::vector<i64> changed = scheduler.steer(steering);
  response.set_changed(changed.size());
  std::vector<i64> shown = steering.jobs.value_or(changed);
  shown.resize(std::min(shown.size(), kJobsShown));
  scheduler.store().read([&](Connection& db) {
    for (const i64 id : shown) to_proto(job_status(db, id), response.add_jobs());
  });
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
    for (const auto& [bits, level] : result.levels) to_proto(bits, level, response.add_levels());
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
    const auto job = static_cast<i64>(request.job());
    scheduler.steer({Steering::Action::kCancel, {{job}}});
    store.read([&](Connection& db) { to_proto(job_status(db, job), response.mutable_job()); });
  });
  service.unary(&Service::RequestSteerJobs, std::bind_front(answer_steering, std::ref(scheduler)));
  service.unary(&Service::RequestDrain, [&](const auto& request, auto& response) {
    const Drained drained = scheduler.drain(request.worker());
    response.set_devices(static_cast<u32>(drained.leaving));
    response.set_devices_that_stay(static_cast<u32>(drained.staying));
  });
  service.unary(&Service::RequestClearAlarms, [&](const auto& request, auto& response) {
    const auto most = static_cast<i64>(std::min<u64>(request.most(), INT64_MAX));
    scheduler.change([&](Transaction& tx) { response.set_alarms(clear_alarms(tx, most)); });
  });
  service.unary(&Service::RequestListEvents, [&](const auto& request, auto& response) {
    store.read([&](Connection& db) { list_events(db, request, response); });
  });
  service.unary(&Service::RequestGetFleetReport, [&](const auto& request, auto& response) {
    store.read([&](Connection& db) { report_fleet(db, scheduler.now(), request, response); });
  });
  service.unary(&Service::RequestMergeUnits, [&](const auto& request, auto& response) {
    const MergedUnits merged =
        store.write([&](Connection& db) { return merge_old_units(db, Seconds(request.before())); });
    response.set_units(merged.units);
    response.set_rows_saved(merged.rows_saved);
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
