#include "worker/device_worker.h"

#include <spdlog/spdlog.h>

#include <cstdlib>
#include <utility>

#include "client/outage.h"
#include "common/base/errors.h"
#include "worker/self_test.h"

namespace bydiv::worker {
namespace {

// A stop takes at most the sum of these.
constexpr Seconds kSliceGrace{1.2};
constexpr Seconds kReportGrace{2};
constexpr Seconds kSignOffGrace{0.6};

// Makes exit() skip the destructors of statics. They would free what a thread that is still in the
// engine uses, or wait for a hung GPU. Exit handlers run last in, first out, so this one is first.
void skip_teardown_at_exit() {
  on_exit(
      [](int status, void* /*unused*/) {
        std::fflush(nullptr);
        std::_Exit(status);
      },
      nullptr);
}

}  // namespace

DeviceWorker::DeviceWorker(std::unique_ptr<SearchEngine> engine, std::shared_ptr<Link> link,
                           Options options)
    : engine_(std::move(engine)),
      link_(std::move(link)),
      options_(std::move(options)),
      device_name_(engine_->device().name),
      arithmetics_(usable_arithmetics(*engine_, options_.arithmetic)),
      slice_(options_.slice) {}

void DeviceWorker::run(const std::stop_token& stop) {
  std::thread searcher([this, self = shared_from_this()] {
    guard(searcher_done_, [this] {
      test_device();
      search_leases();
    });
  });
  std::jthread fetcher(
      [this](const std::stop_token& own) { guard(fetcher_done_, [&] { fetch_leases(own); }); });
  std::jthread reporter(
      [this](const std::stop_token& own) { guard(reporter_done_, [&] { send_reports(own); }); });

  watch(stop);
  update([this] { stopping_ = true; });
  fetcher = {};
  retire_searcher(searcher);
  sign_off(reporter);

  const Lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
}

void DeviceWorker::watch(const std::stop_token& stop) {
  const Seconds tick = std::min(Seconds(0.5), options_.hang_limit / 8);
  Lock lock(mutex_);
  while (!changed_.wait_for(lock, stop, tick, [this] {
    return error_ || fetcher_done_ || drained_;
  }) && !stop.stop_requested()) {
    if (!call_age_ || (*call_age_ += tick) < options_.hang_limit) continue;
    const DeviceError hang(
        fmt::format("{} hangs: no answer for {:.0f} s", device_name_, options_.hang_limit.count()));
    book_.fail(searched_lease_, hang.what());
    error_ = std::make_exception_ptr(hang);
  }
}

void DeviceWorker::retire_searcher(std::thread& searcher) {
  Lock lock(mutex_);
  if (changed_.wait_for(lock, kSliceGrace, [this] { return searcher_done_; })) {
    lock.unlock();
    searcher.join();
  } else {
    searcher.detach();
    skip_teardown_at_exit();
  }
}

void DeviceWorker::sign_off(std::jthread& reporter) {
  update([this] {
    book_.release_all();
    released_ = true;
  });
  Lock lock(mutex_);
  const bool reported = changed_.wait_for(lock, kReportGrace, [this] { return reporter_done_; });
  const std::optional<Session> session = session_;
  lock.unlock();
  reporter = {};
  if (!reported) spdlog::warn("the last results were not acknowledged, and will be searched again");
  if (!reported || !session) return;
  try {
    link_->close_session(session->id, kSignOffGrace);
  } catch (const CallError& error) {
    spdlog::debug("could not sign off: {}", error.what());  // the session lapses by itself
  }
}

void DeviceWorker::test_device() {
  for (const Arithmetic arithmetic : arithmetics_) run_self_test(*engine_, arithmetic);
  const Device& device = engine_->device();
  const Registration identity{options_.name,
                              device_id(device, options_.name),
                              device.name,
                              options_.program_version,
                              engine_->speed(arithmetics_[0]),
                              arithmetics_.size() > 1 ? engine_->speed(arithmetics_[1]) : 0,
                              engine_->abilities(),
                              /*can_drain=*/true};
  update([&] {
    // The callback may refer to the caller's frame, which a stop takes away.
    if (options_.on_ready && !stopping_) options_.on_ready(device, arithmetics_[0], identity.speed);
    identity_ = identity;
    speed_ = identity.speed;
    call_age_.reset();
  });
}

void DeviceWorker::search_leases() {
  Lock lock(mutex_);
  StepSearch steps(speed_);
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || book_.can_search(); });
    if (stopping_) return;
    const WorkLeft work = book_.begin_step();
    const Offer& offer = *work.offer;
    const Seconds slice = slice_;
    searched_lease_ = offer.lease;
    lock.unlock();
    try {
      std::optional<Step> step =
          steps.next(work, slice, [&](const Task& task) { return search_slice(offer, task); });
      lock.lock();
      book_.end_step(offer.lease, std::move(step));
    } catch (const std::exception& error) {
      if (!lock) lock.lock();
      const bool miscomputed = dynamic_cast<const Miscomputed*>(&error) != nullptr;
      book_.fail(offer.lease, error.what(),
                 miscomputed ? Report::Ending::kMiscomputed : Report::Ending::kFailed);
      throw DeviceError(fmt::format("{} failed: {}", device_name_, error.what()));
    }
    speed_ = steps.speed();
    changed_.notify_all();
  }
}

std::optional<SearchedSlice> DeviceWorker::search_slice(const Offer& offer, const Task& slice) {
  Lock lock(mutex_);
  if (stopping_ || !book_.is_wanted(offer.lease)) return std::nullopt;
  call_age_ = Seconds::zero();
  lock.unlock();

  const Steady::time_point start = Steady::now();
  Findings found =
      engine_->search(slice, offer.other_arithmetic ? arithmetics_.back() : arithmetics_.front());
  const Seconds took = Steady::now() - start;
  spdlog::debug("{} searched a slice of job {} in {:.3f} s", device_name_, offer.job, took.count());

  lock.lock();
  call_age_.reset();
  book_.count_slice(offer.lease);
  return SearchedSlice{std::move(found), took};
}

bool DeviceWorker::wants_lease() const {
  // A device that may be hung would only let more leases lapse.
  const bool overdue = call_age_ && *call_age_ > LeaseBook::kLookAhead;
  return !overdue && book_.wants_lease(speed_);
}

void DeviceWorker::fetch_leases(const std::stop_token& stop) {
  while (true) {
    Lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return identity_ && (!session_ || wants_lease()); });
    if (stop.stop_requested()) return;
    const std::optional<Session> session = session_;
    lock.unlock();
    if (!session) {
      open_session(stop);
      continue;
    }

    Acquired answer;
    std::vector<i64> held;
    const auto acquire = [&] {
      update([&] { held = book_.open_ids(); });
      answer = link_->acquire(session->id, held, options_.exit_when_idle, stop);
    };
    try {
      retry_through_outage(acquire, stop, options_.give_up);
    } catch (const CallError& error) {
      if (error.kind() != CallError::Kind::kNotFound) throw;
      forget_session(session->id);
    }
    if (answer.drain) return follow_drain();
    if (answer.offer) {
      spdlog::debug("{} leased a unit of job {}", device_name_, answer.offer->job);
      update([&] {
        if (session_) book_.add(std::move(*answer.offer));
      });
    } else if (answer.idle && options_.exit_when_idle) {
      lock.lock();
      if (book_.size() == 0) return;
      changed_.wait(lock, stop, [this] { return book_.size() == 0; });
    }
  }
}

void DeviceWorker::open_session(const std::stop_token& stop) {
  Registration identity;
  update([&] { identity = identity_.value_or(identity); });
  Session session;
  retry_through_outage([&] { session = link_->open_session(identity, stop); }, stop,
                       options_.give_up);
  if (options_.on_session) options_.on_session(identity.device_id);
  update([&] {
    session_ = session;
    slice_ = std::min(options_.slice, session.report_interval / 2);
  });
}

void DeviceWorker::send_reports(const std::stop_token& stop) {
  Steady::time_point last_report = Steady::now();
  while (std::optional<Report> report = await_report(last_report, stop)) {
    last_report = Steady::now();
    const Receipt receipt = deliver(*report, stop);
    update([&] { book_.acknowledge(*report, receipt); });
    if (receipt.drain) follow_drain();
  }
}

std::optional<Report> DeviceWorker::await_report(Steady::time_point last_report,
                                                 const std::stop_token& stop) {
  Lock lock(mutex_);
  while (!stop.stop_requested()) {
    if (!session_ || book_.size() == 0) {
      if (released_) break;
      changed_.wait(lock, stop, [this] { return released_ || (session_ && book_.size() > 0); });
      last_report = Steady::now();  // a new lease is as good as a renewed one
      continue;
    }
    const LeaseBook::Schedule schedule =
        LeaseBook::schedule(Steady::now() - last_report, session_->report_interval);
    std::optional<Report> report;
    changed_.wait_for(lock, stop, schedule.until_more_is_due, [&] {
      if (session_) report = book_.take_report(schedule.due);
      return report || !session_ || book_.size() == 0;
    });
    if (report) return report;
  }
  return std::nullopt;
}

// A report that finds its session gone is sent once more under the next one, for its factors.
Receipt DeviceWorker::deliver(Report& report, const std::stop_token& stop) {
  Receipt receipt;
  for (int sessions = report.findings.factors.empty() ? 1 : 2; sessions > 0; --sessions) {
    Lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return session_.has_value(); });
    if (!session_) break;
    report.session = session_->id;
    lock.unlock();
    try {
      retry_through_outage([&] { receipt = link_->report(report, stop); }, stop, options_.give_up);
      break;
    } catch (const CallError& error) {
      if (error.kind() != CallError::Kind::kNotFound) throw;
      forget_session(report.session);
    }
  }
  return receipt;
}

void DeviceWorker::guard(bool& done, const std::function<void()>& body) {
  std::exception_ptr failure;
  try {
    body();
  } catch (const CallError& error) {
    if (error.kind() != CallError::Kind::kStopped) failure = std::current_exception();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  update([&] {
    if (!error_) error_ = failure;
    done = true;
  });
}

void DeviceWorker::update(const std::function<void()>& edit) {
  const Lock lock(mutex_);
  edit();
  changed_.notify_all();
}

void DeviceWorker::follow_drain() {
  update([this] {
    if (std::exchange(drained_, true)) return;
    spdlog::info("{} is drained: it hands back its work and leaves", device_name_);
  });
}

void DeviceWorker::forget_session(i64 id) {
  update([&] {
    if (!session_ || session_->id != id) return;
    spdlog::warn("the coordinator no longer knows {}; registering again", device_name_);
    session_.reset();
    book_.close_all();
  });
}

}  // namespace bydiv::worker
