#include "tests/support/simulation.h"

#include <gtest/gtest.h>

#include "common/cost.h"
#include "common/lattice.h"
#include "coordinator/ledger/geometry.h"
#include "worker/step_search.h"

namespace bydiv {
namespace {

constexpr Seconds kLatency{0.05};
constexpr Seconds kDeadline{3};

}  // namespace

struct Simulation::Run {
  SimulatedWorker worker;
  Registration identity;
  worker::StepSearch steps;
  worker::LeaseBook book = {};
  std::optional<i64> session = {};
  Seconds last_report{};
  Seconds report_timer{};  // when report() is next called by itself
  Seconds frozen_until{};
  // Each of the first three stands for a thread that is in the middle of something.
  bool searching = false;
  bool fetching = false;
  bool reporting = false;
  bool stopping = false;
  bool ended = false;
};

Simulation::Simulation(Rig& rig, u64 seed, Hazards hazards)
    : rig_(rig), dice_(seed), hazards_(hazards) {
  after({}, [this] { tick(); });
}

void Simulation::add_worker(const SimulatedWorker& worker) { start(worker); }

void Simulation::as_operator(Seconds delay, const std::function<void()>& action) {
  ++operator_actions_;
  after(delay, [this, action] {
    --operator_actions_;
    const Event reply = serve([&]() -> Event {
      action();
      return [] {};
    });
    if (!reply) as_operator(kDeadline, action);
  });
}

void Simulation::drain(const std::string& name) {
  const std::vector<i64> sessions = rig_.store->read([&](Connection& db) {
    return db.column<i64>(
        "SELECT session.id FROM session JOIN device ON device.id = device_id WHERE worker = ?",
        name);
  });
  if (sessions.empty()) return;
  rig_.scheduler->drain(name);
  drained_sessions_.insert(sessions.begin(), sessions.end());
  const RunPtr run = runs_.at(name);
  if (!run->worker.of_first_release) return;
  ++mishaps["drain of a first release"];
  in_process(run, up_to(2 * rig_.scheduler->settings().lease), [run] { run->stopping = true; });
}

bool Simulation::finish(Seconds limit) {
  for (const Seconds end = rig_.now + limit; !finished_ && rig_.now < end;) {
    auto event = events_.extract(events_.begin());
    rig_.now = event.key();
    event.mapped()();
  }
  return finished_;
}

void Simulation::after(Seconds delay, Event event) {
  events_.emplace(rig_.now + delay, std::move(event));
}

void Simulation::in_process(const RunPtr& run, Seconds delay, const Event& event) {
  after(delay, [this, run, event] {
    if (run->ended) return;
    if (rig_.now < run->frozen_until) return in_process(run, run->frozen_until - rig_.now, event);
    event();
    advance(run);
  });
}

Seconds Simulation::up_to(Seconds longest) { return longest * dice_.between(1, 1000) / 1000; }

bool Simulation::befalls(const char* mishap, double percent) {
  const bool does = dice_.between(0, 9999) < percent * 100;
  if (does) ++mishaps[mishap];
  return does;
}

Simulation::Event Simulation::serve(const Request& request) {
  try {
    return down_ ? nullptr : request();
  } catch (const StorageError&) {
    ++mishaps["failed write"];
    return nullptr;
  }
}

void Simulation::call(const RunPtr& run, const Request& request) {
  const auto deliver = [this, run, request]() -> Event {
    try {
      return serve(request);
    } catch (const NotFound&) {
      ++mishaps["message after its session"];
      return nullptr;
    } catch (const Refused&) {
      return [run] { run->ended = true; };  // a quarantined worker exits
    }
  };
  if (befalls("doubled message", hazards_.message)) after(up_to(kDeadline), deliver);
  const bool late = befalls("late message", hazards_.message);
  if (late) after(up_to(3 * rig_.scheduler->settings().lease), deliver);
  const bool arrives = !late && !befalls("lost request", hazards_.message);
  after(up_to(kLatency), [this, run, request, deliver, arrives] {
    const Event reply = arrives ? deliver() : nullptr;
    if (reply && !befalls("lost reply", hazards_.message)) {
      in_process(run, up_to(kLatency), reply);
    } else {
      in_process(run, kDeadline, [this, run, request] { call(run, request); });
    }
  });
}

void Simulation::start(const SimulatedWorker& worker) {
  // The timing at start-up may be well off.
  const double claimed = worker.speed * std::exp2(dice_.between(-1, 1));
  const Registration identity{.worker = worker.name,
                              .device_id = worker.name,
                              .device_name = "device",
                              .program_version = "test",
                              .speed = claimed,
                              .abilities = worker.of_first_release ? Abilities() : Abilities::all(),
                              .can_drain = !worker.of_first_release};
  const auto run = std::make_shared<Run>(Run{worker, identity, worker::StepSearch(claimed)});
  runs_[worker.name] = run;
  in_process(run, up_to(rig_.scheduler->settings().lease / 2), [this, run] {
    call(run, [this, run]() -> Event {
      const i64 session = rig_.scheduler->register_device(run->identity);
      return [run, session] { run->session = session; };
    });
  });
}

void Simulation::restart(Run& run) {
  run.ended = true;
  start(run.worker);
}

void Simulation::advance(const RunPtr& run) {
  if (run->ended || !run->session) return;
  if (!run->stopping && !run->searching && run->book.can_search()) search(run);
  if (!run->stopping && !run->fetching && run->book.wants_lease(run->steps.speed())) fetch(run);
  if (run->stopping && !run->searching) run->book.release_all();
  if (!run->reporting) report(run);
  if (!run->stopping || run->reporting || run->book.size() > 0) return;
  run->reporting = true;
  call(run, [this, run]() -> Event {
    rig_.scheduler->unregister(run->session.value_or(0));
    return [this, run] { restart(*run); };
  });
}

void Simulation::search(const RunPtr& run) {
  run->searching = true;
  const worker::WorkLeft work = run->book.begin_step();
  const i64 lease = work.offer->lease;
  Seconds busy{};
  const auto search_slice = [&](const Task& slice) {
    const Seconds took(cost(slice.block, slice.method) / run->worker.speed);
    in_process(run, busy += took, [run, lease] { run->book.count_slice(lease); });
    return worker::SearchedSlice{run->worker.searcher(slice), took};
  };
  const worker::Step step =
      run->steps.next(work, rig_.scheduler->report_period(), search_slice).value();

  in_process(run, busy, [this, run, work, lease, step] {
    run->searching = false;
    const double percent = hazards_.worker / 6.0;
    if (befalls("worker crash", percent)) return restart(*run);
    if (befalls("device fault", percent)) {
      run->book.fail(lease, "an illegal address");
      run->stopping = true;
      return;
    }
    note_searched(piece(work.offer->task.block, work.offer->cut, step.span));
    run->book.end_step(lease, step);
    if (befalls("signal", percent)) run->stopping = true;
    if (befalls("long pause", percent)) {
      run->frozen_until = rig_.now + up_to(2 * rig_.scheduler->settings().lease);
    }
  });
}

void Simulation::fetch(const RunPtr& run) {
  run->fetching = true;
  call(run, [this, run, held = run->book.open_ids()]() -> Event {
    const Dispatch answer = rig_.scheduler->acquire(run->session.value_or(0), held);
    if (answer.offer) check_offer(*run, *answer.offer);
    return [this, run, answer] {
      if (run->stopping) return;
      if (answer.drain) {
        ++mishaps["drain while idle"];
        run->stopping = true;
      }
      if (answer.offer) run->book.add(*answer.offer);
      const Seconds wait = answer.offer ? Seconds() : up_to(3 * rig_.scheduler->report_period());
      in_process(run, wait, [run] { run->fetching = false; });
    };
  });
}

void Simulation::report(const RunPtr& run) {
  if (run->book.size() == 0) {
    run->last_report = rig_.now;
    run->report_timer = {};
    return;
  }
  const auto [due, wait] =
      worker::LeaseBook::schedule(rig_.now - run->last_report, rig_.scheduler->report_period());
  std::optional<Report> report = run->book.take_report(due);
  if (!report) {
    if (run->report_timer > rig_.now) return;
    run->report_timer = rig_.now + wait + kLatency;
    return in_process(run, wait + kLatency, [] {});
  }
  run->reporting = true;
  run->last_report = rig_.now;
  report->session = run->session.value_or(0);
  call(run, [this, run, report = *report]() -> Event {
    const Receipt receipt = rig_.scheduler->report(report);
    return [this, run, report, receipt] {
      acknowledged.insert(report.findings.factors.begin(), report.findings.factors.end());
      run->book.acknowledge(report, receipt);
      run->reporting = false;
      if (receipt.drain && !run->worker.of_first_release && !std::exchange(run->stopping, true)) {
        ++mishaps["drain at work"];
      }
    };
  });
}

void Simulation::check_offer(const Run& run, const Offer& offer) {
  const Task& task = offer.task;
  EXPECT_TRUE(run.identity.abilities.can_search(task.block, task.method)) << describe(task.block);
  EXPECT_FALSE(paused_jobs.contains(offer.job)) << "job " << offer.job << " is paused";
  EXPECT_FALSE(drained_sessions_.contains(run.session.value_or(0)))
      << run.worker.name << " is drained";
  if (task.method == Method::kLattice) ++mishaps["lattice unit"];
}

// A range counts as searched by the lattice only once every position of its pass has been.
void Simulation::note_searched(const Block& block) {
  const Block range{block.exponents, block.range, block.form};
  if (block.classes) {
    std::map<u256, u256>& spans = passes_[identity_of(range)];
    u256& last = spans[block.classes->first];
    last = std::max(last, block.classes->last);
    const Interval<u256> all = pass_positions(block.exponents.span.first);
    u256 next = all.first;
    for (const auto& [first, end] : spans) {
      if (first <= next) next = std::max(next, end + 1);
    }
    if (next <= all.last) return;
  }
  searched += Region(range);
}

void Simulation::tick() {
  const Seconds lease = rig_.scheduler->settings().lease;
  if (befalls("coordinator crash", hazards_.coordinator / 2.0)) {
    down_ = true;
    return after(up_to(2 * lease), [this] {
      down_ = false;
      rig_.set_disk_full(false);
      rig_.restart();
      tick();
    });
  }
  if (befalls("full disk", hazards_.coordinator / 2.0)) {
    rig_.set_disk_full(true);
    after(up_to(2 * lease), [this] { rig_.set_disk_full(false); });
  }
  if (befalls("clock set", hazards_.coordinator / 2.0)) {
    rig_.clock_error = Seconds(dice_.between(-100'000, 100'000));
  }
  (void)serve([this]() -> Event {
    rig_.scheduler->tick();
    // The operator queues again what bad luck has set aside.
    const i64 stalled =
        rig_.number("SELECT coalesce(min(id), 0) FROM jobs WHERE state = 'stalled'");
    if (stalled != 0) rig_.scheduler->retry(stalled);
    return nullptr;
  });
  finished_ =
      operator_actions_ == 0 && rig_.number("SELECT count(*) FROM job WHERE state <> 1") == 0;
  after(lease / 8, [this] { tick(); });
}

}  // namespace bydiv
