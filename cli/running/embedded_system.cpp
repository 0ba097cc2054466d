#include "cli/running/embedded_system.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <set>
#include <thread>

#include "cli/options/page_option.h"
#include "cli/options/source_options.h"
#include "cli/options/worker_options.h"
#include "cli/output/quantities.h"
#include "cli/running/job_following.h"
#include "cli/running/signals.h"
#include "coordinator/service/coordinator.h"
#include "formats/text/times.h"
#include "proto/convert.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

CoordinatorOptions embedded_coordinator_options(const Arguments& arguments) {
  CoordinatorOptions options{.database = read_database_path(arguments), .embedded = true};
  options.settings.report = Seconds(1);  // for a lively progress bar
  options.settings.audit_rate = arguments.real("--audit-rate", 0, 1);
  return options;
}

std::optional<Seconds> read_time_limit(const Arguments& arguments) {
  if (!arguments.given("--time-limit")) return std::nullopt;
  return parse_duration(arguments.text("--time-limit"), "--time-limit");
}

void log_search_summary(const v1::Job& before, const v1::Job& after, Seconds took) {
  // No rate is given if a factor ended the search early: how much that left out is not known here.
  const std::string rate =
      after_factor_of(after.spec()) != AfterFactor::kContinue && after.new_factor_count() > 0
          ? ""
          : " at " + rate_words(before.left().k() / took.count(),
                                before.left().ghz_days() / took.count(),
                                !form_of(after.spec().block()).has_k());
  spdlog::info("searched in {:.3f} s{}; new factors: {}", took.count(), rate,
               after.new_factor_count() - before.new_factor_count());
}

}  // namespace

struct EmbeddedSystem::Parts {
  Parts(const Arguments& arguments, EngineOpener opener)
      : open(std::move(opener)),
        name(read_worker_name(arguments)),
        coordinator_options(embedded_coordinator_options(arguments)),
        page_options(read_page_options(arguments, std::nullopt)),
        time_limit(read_time_limit(arguments)),
        devices(choose_devices(arguments)),
        on_signal(stop_on_signals(), [this] { stop.request_stop(); }),
        coordinator(coordinator_options),
        page(serve_page(coordinator, page_options)),
        connection(coordinator.channel()),
        client(connection, stop.get_token()) {
    if (!time_limit) return;
    timer = std::jthread([this, limit = *time_limit](const std::stop_token& own) {
      // If something else has stopped the system already, the time limit is not the cause.
      if (!sleep_unless_stopped(limit, own) || stop.stop_requested()) return;
      time_is_up = true;
      stop.request_stop();
    });
  }

  ~Parts() { stop.request_stop(); }  // and `workers` waits for them

  // Returns the devices' joint speed, once each has passed or failed its self-test.
  double start_workers() {
    std::unique_lock lock(mutex);
    if (workers.valid()) return speed;
    auto engines = open(devices);
    for (const auto& engine : engines) starting.insert(engine->device().id);
    working = engines.size();
    worker::Options options = make_worker_options(name, devices);
    options.on_ready = [this, log = options.on_ready](const Device& device, Arithmetic arithmetic,
                                                      double device_speed) {
      log(device, arithmetic, device_speed);
      const std::lock_guard ready_lock(mutex);
      speed += device_speed;
      (void)starting.extract(device.id);
      device_ready.notify_all();
    };
    options.on_lost = [this](const Device& device) {
      const std::lock_guard lost_lock(mutex);
      (void)starting.extract(device.id);
      --working;
      device_ready.notify_all();
    };
    workers =
        std::async(std::launch::async, &Parts::run_workers, this, std::move(engines), options);
    if (!device_ready.wait(lock, stop.get_token(),
                           [this] { return starting.empty() && working > 0; })) {
      throw CallError(CallError::Kind::kStopped, "interrupted");
    }
    return speed;
  }

  void run_workers(std::vector<std::unique_ptr<SearchEngine>> engines,
                   const worker::Options& options) {
    try {
      worker::run(std::move(engines), worker::make_grpc_link(connection), options,
                  stop.get_token());
    } catch (const std::exception&) {
      if (working > 0) return;  // the log has named the device, and the others did its work
      stop.request_stop();
      throw;
    }
  }

  // What a search that has stopped leaves in the database, as the start of a sentence.
  [[nodiscard]] std::string describe_progress() const {
    if (!job) return "what was searched and found so far is";
    v1::WatchJobRequest request;
    request.set_job(*job);
    const v1::Job now = OperatorClient(connection).watch(request).job();  // `client` is stopped
    return fmt::format("{} of job {} and its {} new factor{} are", percent_words(job_progress(now)),
                       *job, now.new_factor_count(), now.new_factor_count() == 1 ? "" : "s");
  }

  const EngineOpener open;
  const std::string name;
  const CoordinatorOptions coordinator_options;
  const std::optional<PageOptions> page_options;
  const std::optional<Seconds> time_limit;
  const DeviceChoice devices;
  std::stop_source stop;
  const std::stop_callback<std::function<void()>> on_signal;
  Coordinator coordinator;
  const std::unique_ptr<StatusPage> page;
  const RpcConnection connection;
  const OperatorClient client;

  std::mutex mutex;
  std::condition_variable_any device_ready;
  std::multiset<std::string> starting;  // the IDs of the devices that are still being tested
  size_t working = 0;                   // the devices that have not failed
  double speed = 0;
  std::future<void> workers;
  std::atomic<bool> time_is_up = false;
  std::jthread timer;
  std::optional<u64> job;  // the one that search() follows
};

Option audit_rate_option() {
  return {"--audit-rate", "SHARE", "The share of finished work that is searched again, 0 to 1",
          fmt::to_string(Settings().audit_rate)};
}

Options EmbeddedSystem::options() {
  return join({{database_option()},
               worker_options(),
               {audit_rate_option(),
                {"--time-limit", "TIME", "Stop after this long, such as 8h, 90m or 2d, and exit 0"},
                page_option(),
                {"--insecure", "", "Let --http serve other machines, without TLS or a token"}}});
}

EmbeddedSystem::EmbeddedSystem(const Arguments& arguments, EngineOpener open)
    : parts_(std::make_unique<Parts>(arguments, std::move(open))) {}

EmbeddedSystem::~EmbeddedSystem() = default;

Coordinator& EmbeddedSystem::coordinator() { return parts_->coordinator; }

const OperatorClient& EmbeddedSystem::client() const { return parts_->client; }

std::stop_token EmbeddedSystem::stop_token() const { return parts_->stop.get_token(); }

v1::Job EmbeddedSystem::search(const Work& work) {
  try {
    const v1::SubmitResponse submitted = client().submit(work);
    const v1::Job& before = submitted.job();
    if (before.state() == v1::Job::STATE_DONE) {
      spdlog::info(
          "job {}: {}; {}", before.id(), before.description(),
          before.total().k() > 0 ? "answered from the database" : "the range holds no candidate");
      return before;
    }
    parts_->job = before.id();
    log_plan(before, parts_->start_workers());
    const auto start = std::chrono::steady_clock::now();
    v1::Job after = follow_job(client(), submitted);
    log_search_summary(before, after, std::chrono::steady_clock::now() - start);
    return after;
  } catch (const CallError& error) {
    if (error.kind() != CallError::Kind::kStopped) throw;
    throw_stop_cause();
  }
}

double EmbeddedSystem::start_devices() { return parts_->start_workers(); }

void EmbeddedSystem::throw_stop_cause() {
  if (parts_->workers.valid()) parts_->workers.get();
  if (parts_->time_is_up) throw TimeIsUp();
  throw std::runtime_error(
      fmt::format("interrupted; {} saved in {}; the same command resumes the search",
                  parts_->describe_progress(), parts_->coordinator_options.database.string()));
}

}  // namespace bydiv
