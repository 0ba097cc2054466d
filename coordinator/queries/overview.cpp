#include "coordinator/queries/overview.h"

#include "common/math/primality.h"
#include "coordinator/leasing/status.h"
#include "coordinator/queries/coverage.h"
#include "coordinator/queries/factor_list.h"
#include "coordinator/queries/status_messages.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

void summarize_jobs(Connection& db, v1::GetOverviewResponse& overview) {
  const auto count = [&](JobState state) {
    return db.find<u64>("SELECT count(*) FROM job WHERE state = ?", state).value_or(0);
  };
  auto& counts = *overview.mutable_job_counts();
  counts.set_active(count(JobState::kActive));
  counts.set_done(count(JobState::kDone));
  counts.set_cancelled(count(JobState::kCancelled));
  counts.set_stalled(count(JobState::kStalled));

  const auto add = [&](const std::vector<i64>& ids) {
    for (const i64 id : ids) to_proto(job_status(db, id), overview.add_jobs());
  };
  constexpr int kJobsInTurn = 25;
  constexpr int kEndedJobs = 5;
  for (const JobState state : {JobState::kStalled, JobState::kActive}) {
    add(db.column<i64>("SELECT id FROM job WHERE state = ? ORDER BY priority DESC, id LIMIT ?",
                       state, kJobsInTurn));
  }
  add(
      db.column<i64>("SELECT id FROM job WHERE +state IN (?, ?) "
                     "ORDER BY finished_at DESC, id DESC LIMIT ?",
                     JobState::kDone, JobState::kCancelled, kEndedJobs));
}

// The seconds between the points of a chart: no finer than the periods into which thin_activity()
// has merged work of that age.
i64 chart_step(i64 seconds) {
  constexpr i64 kAnHour = 3600;
  constexpr i64 kADay = 24 * kAnHour;
  return seconds <= 6 * kAnHour ? 60 : seconds <= 14 * kADay ? kAnHour : kADay;
}

}  // namespace

void make_overview(Connection& db, Seconds now, v1::GetOverviewResponse& overview) {
  constexpr i64 kMostDevices = 10'000;  // with the longest names, half a message
  constexpr i64 kEvents = 10;
  constexpr i64 kAlarms = 20;
  overview.set_now(now.count());
  overview.set_version(BYDIV_VERSION);
  summarize_jobs(db, overview);
  summarize_factors(db, overview);
  for (const DeviceStatus& device : device_statuses(db, now, 0, kMostDevices)) {
    to_proto(device, overview.add_devices());
  }
  for (const Event& event : latest_warnings(db, kEvents)) to_proto(event, overview.add_events());
  for (const Alarm& alarm : standing_alarms(db, kAlarms)) to_proto(alarm, overview.add_alarms());
  overview.set_alarm_count(alarm_count(db));
  to_proto(queue_status(db, now), overview.mutable_queue());
}

void chart_throughput(Connection& db, Seconds now, u32 seconds, v1::GetThroughputResponse& chart) {
  if (seconds < 120 || seconds > 730 * 86400) {
    throw InputError("the period must be from 2 minutes to 2 years, in seconds");
  }
  const i64 step = chart_step(seconds);
  const int count = static_cast<int>(seconds / step);
  const i64 start = (static_cast<i64>(now.count()) / step - count + 1) * step;
  chart.set_start(static_cast<double>(start));
  chart.set_step_seconds(static_cast<u32>(step));
  chart.mutable_ghz_days_per_day()->Resize(count, 0);
  chart.mutable_k_per_second()->Resize(count, 0);

  Query steps = db.query(
      "SELECT (start - ?1) / ?2, total(ghz_days), total(k) FROM work_period "
      "WHERE seconds IN (60, 3600, 86400) AND start >= ?1 AND start <= ?3 GROUP BY 1",
      start, step, static_cast<i64>(now.count()));
  while (steps.next()) {
    const int i = steps.get<int>();
    // Work is booked when it is reported, so a step that has only begun would show a spike.
    const auto whole = static_cast<double>(step);
    const double length =
        std::clamp(now.count() - static_cast<double>(start + i * step), 15.0, whole);
    chart.set_ghz_days_per_day(i, steps.get<double>() * 86400 / length);
    chart.set_k_per_second(i, steps.get<double>() / length);
  }
}

void look_up_exponent(Connection& db, Seconds now, const v1::GetExponentRequest& request,
                      v1::GetExponentResponse& answer) {
  const Form form = from_proto(request.form()).family();
  const u64 exponent = request.exponent();
  answer.set_now(now.count());
  answer.set_exponent(exponent);
  answer.set_name(form.name(exponent));
  answer.set_prime(is_prime(exponent));

  v1::ListFactorsRequest factors_wanted;
  to_proto(Exponents::one(exponent), factors_wanted.mutable_exponents());
  v1::ListFactorsResponse factors;
  list_factors(db, factors_wanted, factors);
  *answer.mutable_factors() = factors.factors();

  const auto coverage_in = [&](Form ledger) {
    v1::ListCoverageRequest wanted;
    *wanted.mutable_exponents() = factors_wanted.exponents();
    set_form(ledger, &wanted);
    v1::ListCoverageResponse coverage;
    list_coverage(db, wanted, coverage);
    return coverage.runs().empty() ? v1::CoverageRun() : coverage.runs(0);
  };
  const bool mersenne = form == Form::kMersenne;
  *answer.mutable_coverage() = coverage_in(mersenne && !answer.prime() ? Form::kComposite : form);
  if (mersenne && answer.prime()) {
    *answer.mutable_composite_coverage() = coverage_in(Form::kComposite);
  }
}

}  // namespace bydiv
