#include "coordinator/scheduler.h"

#include <utility>

#include "common/limits.h"
#include "coordinator/leasing/activity.h"
#include "coordinator/leasing/old_units.h"
#include "coordinator/leasing/timekeeping.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/store/history.h"
#include "coordinator/trust/quarantine.h"
#include "coordinator/trust/review.h"

namespace bydiv {
namespace {

void check_settings(const Settings& settings) {
  for (const Seconds time : {settings.lease, settings.report, settings.unit}) {
    if (!(time.count() >= 1e-3 && time.count() <= 1e6)) {
      throw InputError("the time of a lease, a report or a unit must be from 0.001 to 1e6 seconds");
    }
  }
  if (!(settings.audit_rate >= 0 && settings.audit_rate <= 1)) {
    throw InputError("the audit rate must be from 0 to 1");
  }
  if (!(settings.unit_witnesses >= 1 && settings.unit_witnesses <= 1e4)) {
    throw InputError("the witnesses of a unit must be from 1 to 10000");
  }
}

// The limit is above kMaxHeldLeases, because a worker may not have heard yet that some are closed.
void check_held(const std::vector<i64>& held) {
  if (held.size() > 16 * kMaxHeldLeases) throw InputError("too many leases are listed as held");
}

void close_sessions(Transaction& tx) {
  close_leases(tx, "SELECT id FROM lease");
  tx.db.run("DELETE FROM session WHERE true");
}

}  // namespace

template <class Step>
auto Scheduler::transact(const Step& step) {
  std::optional<Transaction> done;
  try {
    auto result = store_.write([&](Connection& db) {
      Transaction& tx = done.emplace(Transaction{db, now(), settings_, random_, !embedded_});
      follow_clock(tx, clocks_.elapsed());
      return step(tx);
    });
    if (done && done->work_changed) work_changed_.raise();
    if (done && done->jobs_have_news) jobs_have_news_.raise();
    return result;
  } catch (const StorageError&) {
    write_failed_ = true;
    throw;
  }
}

Scheduler::Scheduler(Store& store, const Settings& settings, Clocks clocks, bool embedded)
    : store_(store),
      settings_(settings),
      clocks_(std::move(clocks)),
      embedded_(embedded),
      random_(settings.seed),
      last_tick_(clocks_.elapsed()) {
  check_settings(settings);
  if (store.read_only()) return;
  transact([&](Transaction& tx) {
    tx.db.run_script("CREATE TEMP TABLE IF NOT EXISTS own_job (id INTEGER PRIMARY KEY)");
    if (embedded) close_sessions(tx);
    return true;
  });
  // This makes the first tick renew the leases. It is not done here, so that a coordinator can
  // start on a full disk.
  write_failed_ = !embedded;
}

i64 Scheduler::register_device(const Registration& registration) {
  return transact([&](Transaction& tx) { return open_session(tx, registration); });
}

Dispatch Scheduler::acquire(i64 session, const std::vector<i64>& held) {
  check_held(held);
  for (;;) {
    Dispatch result = transact([&](Transaction& tx) { return dispatch(tx, session, held); });
    if (!result.unfinished || work_changed_.closed()) return result;
  }
}

Receipt Scheduler::report(const Report& report) {
  check_held(report.held);
  const CheckedReport checked = check_report(
      store_.read([&](Connection& db) { return find_lease(db, report.lease); }), report);
  EnteredReport receipt =
      transact([&](Transaction& tx) { return enter_report(tx, report, checked); });
  if (receipt.reporter) {
    refuse_if_quarantined(*receipt.reporter);
  } else if (checked.fault) {
    throw InputError("the report is rejected: " + *checked.fault);
  }
  return {receipt.wanted, std::move(receipt.closed),
          receipt.reporter && receipt.reporter->draining};
}

void Scheduler::unregister(i64 session) {
  change([&](Transaction& tx) {
    close_leases(tx, "SELECT id FROM lease WHERE session_id = ?", session);
    tx.work_changed = true;  // an audit may have been waiting for this device
    if (const auto known = find_session(tx.db, session)) end_session(tx, *known);
  });
}

Submitted Scheduler::submit(const Submission& submission) {
  return transact([&](Transaction& tx) {
    const bool known = submission.find_same(tx.db).has_value();
    return Submitted{job_status(tx.db, submission.enter(tx)), known, last_batch(tx.db)};
  });
}

Submitted dry_run(Connection& db, const Submission& submission) {
  const std::optional<i64> known = submission.find_same(db);
  Submitted result{{}, known.has_value(), last_batch(db)};
  JobStatus& status = result.status;
  if (known) {
    status = job_status(db, *known);
    // A forecast reads the ledger, so it says nothing about a job that ignores the ledger.
    if (status.job.state == JobState::kDone || !status.job.spec.uses_ledger()) return result;
  } else {
    status.job = submission.as_new_job(db);
  }
  Forecast forecast = submission.forecast(db, status.job);
  status.left = forecast.left;
  result.levels = std::move(forecast.levels);
  return result;
}

void Scheduler::change(const std::function<void(Transaction&)>& steps) {
  transact([&](Transaction& tx) {
    steps(tx);
    return true;
  });
}

std::vector<i64> Scheduler::steer(const Steering& steering) {
  return transact([&](Transaction& tx) { return steer_jobs(tx, steering); });
}

Drained Scheduler::drain(const std::string& worker) {
  return transact([&](Transaction& tx) { return drain_worker(tx, worker); });
}

i64 Scheduler::retry(i64 job) {
  return transact([&](Transaction& tx) {
    const i64 units = retry_pieces(tx, load_job(tx.db, job).id);
    update_job_state(tx, job);
    return units;
  });
}

i64 Scheduler::lift_quarantine(const std::string& device) {
  return transact([&](Transaction& tx) { return bydiv::lift_quarantine(tx, device); });
}

void Scheduler::tick() {
  constexpr Seconds kThinningPeriod{600};
  transact([&](Transaction& tx) {
    const Seconds elapsed = clocks_.elapsed();
    const bool paused = elapsed - std::exchange(last_tick_, elapsed) > settings_.lease / 2;
    if (write_failed_.exchange(false) || paused) renew_deadlines(tx);
    const auto lapsed = find_leases(tx.db, "SELECT id FROM lease WHERE expires_at < ?", tx.now);
    review_closed(tx, close_all(tx, lapsed, Closing::kLapsed));
    quarantine_suspects(tx);
    refine_some_pieces(tx);
    merge_old_units(tx.db, tx.now - kAgeOfOldUnits);
    if (!last_thinning_ || elapsed - *last_thinning_ > kThinningPeriod) {
      last_thinning_ = elapsed;
      thin_activity(tx);
      thin_events(tx);
      forget_old_sessions(tx);
    }
    return true;
  });
}

Seconds Scheduler::tick_period() const { return std::min(Seconds(1), settings_.lease / 8); }

Seconds Scheduler::report_period() const { return std::min(settings_.report, settings_.lease / 4); }

void close_all_sessions(Store& store, Seconds now) {
  const Settings settings;
  Random random(std::nullopt);
  store.write([&](Connection& db) {
    Transaction tx{db, now, settings, random};
    close_sessions(tx);
  });
}

}  // namespace bydiv
