#include "tests/support/simulation.h"

#include "common/cost.h"

namespace bydiv {
namespace {

constexpr Seconds kLatency{0.05};
constexpr Seconds kDeadline{3};

}  // namespace

Simulation::Simulation(Rig& rig, u64 seed, Hazards hazards)
    : rig_(rig), dice_(seed), hazards_(hazards) {
  after({}, [this] { tick(); });
}

void Simulation::add_worker(const std::string& name, double speed, Searcher searcher) {
  Worker& worker = workers_.emplace_back(Worker{name, speed, std::move(searcher)});
  start_over(worker);
}

void Simulation::as_operator(Seconds delay, const std::function<void()>& action) {
  ++operator_actions_;
  after(delay, [this, action] {
    --operator_actions_;
    const Reply reply = serve([&]() -> Reply {
      action();
      return [] {};
    });
    if (!reply) as_operator(kDeadline, action);
  });
}

bool Simulation::finish(Seconds limit) {
  for (const Seconds end = rig_.now + limit; !finished_ && rig_.now < end;) {
    auto event = events_.extract(events_.begin());
    rig_.now = event.key();
    event.mapped()();
  }
  return finished_;
}

void Simulation::after(Seconds delay, std::function<void()> event) {
  events_.emplace(rig_.now + delay, std::move(event));
}

Seconds Simulation::up_to(Seconds longest) { return longest * dice_.between(1, 1000) / 1000; }

bool Simulation::befalls(const char* mishap, double percent) {
  const bool does = dice_.between(0, 9999) < percent * 100;
  if (does) ++mishaps[mishap];
  return does;
}

std::vector<i64> Simulation::held_by(const Worker& worker) {
  std::vector<i64> ids;
  for (const Held& held : worker.leases) ids.push_back(held.offer.lease);
  return ids;
}

Simulation::Reply Simulation::serve(const std::function<Reply()>& request) {
  try {
    return down_ ? nullptr : request();
  } catch (const StorageError&) {
    ++mishaps["failed write"];
    return nullptr;
  }
}

void Simulation::call(Worker& worker, const std::function<Reply()>& request) {
  const auto unanswered = [this, request] {
    try {
      (void)serve(request);
    } catch (const NotFound&) {
      ++mishaps["message after its session"];
    } catch (const Refused&) {
      ++mishaps["message after its quarantine"];
    }
  };
  const Seconds lease = rig_.scheduler->settings().lease;
  if (befalls("doubled message", hazards_.message)) after(up_to(kDeadline), unanswered);
  const bool late = befalls("late message", hazards_.message);
  if (late) after(up_to(3 * lease), unanswered);
  const bool arrives = !late && !befalls("lost request", hazards_.message);
  after(up_to(kLatency), [this, &worker, request, arrives] {
    Reply reply;
    try {
      if (arrives) reply = serve(request);
    } catch (const Refused&) {
      return;  // a quarantined worker exits
    }
    if (reply && !befalls("lost reply", hazards_.message)) {
      after(up_to(kLatency), reply);
    } else {
      after(kDeadline, [this, &worker, request] { call(worker, request); });
    }
  });
}

void Simulation::start_over(Worker& worker) {
  worker.leases.clear();
  // The timing at start-up may be well off.
  const double claimed = worker.speed * std::exp2(dice_.between(-1, 1));
  after(up_to(rig_.scheduler->settings().lease / 2), [this, &worker, claimed] {
    call(worker, [this, &worker, claimed]() -> Reply {
      const i64 session = rig_.enroll(worker.name, claimed);
      return [this, &worker, session] {
        worker.session = session;
        step(worker);
      };
    });
  });
}

void Simulation::step(Worker& worker) {
  const double percent = hazards_.worker / 4.0;
  if (befalls("worker crash", percent)) {
    start_over(worker);
  } else if (befalls("long pause", percent)) {
    after(up_to(2 * rig_.scheduler->settings().lease), [this, &worker] { step(worker); });
  } else if (worker.leases.empty() || (worker.leases.size() == 1 && dice_.between(0, 3) == 0)) {
    fetch(worker);
  } else {
    search(worker);
  }
}

void Simulation::fetch(Worker& worker) {
  call(worker,
       [this, &worker, session = worker.session.value_or(0), held = held_by(worker)]() -> Reply {
         const std::optional<Offer> offer = rig_.scheduler->acquire(session, held).offer;
         return [this, &worker, offer] {
           if (offer) worker.leases.push_back({*offer, extent(offer->task.block, offer->cut)});
           if (!worker.leases.empty()) return search(worker);
           after(up_to(3 * rig_.scheduler->report_period()), [this, &worker] { step(worker); });
         };
       });
}

void Simulation::search(Worker& worker) {
  Held& held = worker.leases.front();
  Offer part = held.offer;
  part.task.block = piece(part.task.block, part.cut, held.left);
  const Task& task = part.task;
  // As in the real worker, a step is long enough to be more than its overhead.
  const double least =
      2 * cost(piece(task.block, part.cut, {held.left.first, held.left.first}), task.method);
  const double budget = std::max(least, worker.speed * rig_.scheduler->report_period().count());
  const u256 last = prefix_last(task, part.cut, {budget});
  const Block done = piece(task.block, part.cut, {held.left.first, last});

  Report report{.session = worker.session.value_or(0), .lease = part.lease};
  if (befalls("device fault", hazards_.worker / 4.0)) {
    report.ending = Report::Ending::kFailed;
    report.error = "an illegal address";
  } else {
    report = Rig::report_of(report.session, part, last, worker.searcher);
    report.busy = Seconds(cost(done, task.method) / worker.speed);
    searched += Region(done);
    if (befalls("signal", hazards_.worker / 4.0)) report.ending = Report::Ending::kReleased;
  }
  report.slices = ++held.slices;
  report.held = held_by(worker);
  std::erase(report.held, report.lease);
  after(report.busy, [this, &worker, report] { send(worker, report); });
}

void Simulation::send(Worker& worker, const Report& report) {
  call(worker, [this, &worker, report]() -> Reply {
    const Receipt receipt = rig_.scheduler->report(report);
    return [this, &worker, report, receipt] {
      acknowledged.insert(report.findings.factors.begin(), report.findings.factors.end());
      if (report.ending == Report::Ending::kFailed) return start_over(worker);
      if (report.ending == Report::Ending::kReleased) {
        return call(worker, [this, &worker, session = report.session]() -> Reply {
          rig_.scheduler->unregister(session);
          return [this, &worker] { start_over(worker); };
        });
      }
      if (receipt.wanted) {
        worker.leases.front().left = *receipt.wanted;
      } else {
        worker.leases.pop_front();
      }
      std::erase_if(worker.leases, [&](const Held& held) {
        return std::ranges::count(receipt.closed, held.offer.lease) > 0;
      });
      step(worker);
    };
  });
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
  (void)serve([this]() -> Reply {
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
