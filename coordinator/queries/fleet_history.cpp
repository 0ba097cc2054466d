#include "coordinator/queries/fleet_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "coordinator/leasing/activity.h"
#include "proto/bydiv/v1/operator.pb.h"

namespace bydiv {
namespace {

constexpr int kEventsPerPage = 1000;
constexpr int kMostReportRows = 50'000;

// since <= time < until. Either end may be left out.
struct TimeWindow {
  Seconds since;
  Seconds until;
};

template <class Request>
TimeWindow window_of(const Request& request) {
  constexpr double kEndOfTime = 1e11;  // the year 5138
  const double until = request.has_until() ? request.until() : kEndOfTime;
  if (!(request.since() <= until)) throw InputError("the times are reversed, or not numbers");
  return {Seconds(std::clamp(request.since(), 0.0, kEndOfTime)),
          Seconds(std::clamp(until, 0.0, kEndOfTime))};
}

template <class Request>
std::optional<std::string> worker_of(const Request& request) {
  return request.has_worker() ? std::optional(request.worker()) : std::nullopt;
}

// Rounds the ends outward to whole hours or, where the history is only kept by day, whole days.
TimeWindow widened(const TimeWindow& window, Seconds now) {
  const auto grain = [&](Seconds time) {
    const bool old = time < Seconds(period_start(now, kSecondsInDay) - kAgeOfDailyHistory);
    return Seconds(old ? kSecondsInDay : kSecondsInHour);
  };
  return {std::floor(window.since / grain(window.since)) * grain(window.since),
          std::ceil(window.until / grain(window.until)) * grain(window.until)};
}

// SQL for the start of the period that holds the time `start`.
const char* period_start_sql(v1::GetFleetReportRequest::Period period) {
  switch (period) {
    case v1::GetFleetReportRequest::PERIOD_ALL:
      return "0";
    case v1::GetFleetReportRequest::PERIOD_HOUR:
      return "start / 3600 * 3600";
    case v1::GetFleetReportRequest::PERIOD_DAY:
      return "start / 86400 * 86400";
    case v1::GetFleetReportRequest::PERIOD_WEEK:
      return "strftime('%s', start, 'unixepoch', 'start of day', '-6 days', 'weekday 1') + 0";
    case v1::GetFleetReportRequest::PERIOD_MONTH:
      return "strftime('%s', start, 'unixepoch', 'start of month') + 0";
    default:
      throw InputError("unknown period");
  }
}

constexpr char kReportSql[] = R"sql(
SELECT coalesce(nullif(period, 0), min(start)), worker, count(DISTINCT device_id), total(ghz_days),
       sum(factors), sum(failures), total(busy), max(total(online) - total(busy), 0)
FROM (SELECT {} AS period, * FROM (
  SELECT start, worker, device_id, ghz_days, 0 AS factors, 0 AS failures, busy_seconds AS busy,
         0 AS online
  FROM work_period JOIN device ON device.id = device_id
  UNION ALL
  SELECT start, worker, device_id, 0, 0, failures, audit_seconds, online_seconds
  FROM activity JOIN device ON device.id = device_id
  UNION ALL
  SELECT CAST(found_at AS INTEGER), worker, NULL, 0, factor_count, 0, 0, 0
  FROM batch WHERE worker <> 'imported'))
WHERE start >= ?1 AND start < ?2 AND (?3 IS NULL OR worker = ?3)
GROUP BY period, worker ORDER BY period, worker)sql";

}  // namespace

void list_events(Connection& db, const v1::ListEventsRequest& request,
                 v1::ListEventsResponse& page) {
  const TimeWindow window = window_of(request);
  const auto matching = [&](const std::string& select, const char* order, u64 after, u64 count) {
    return db.query(
        select +
            " FROM event WHERE id > ?1 AND time >= ?2 AND time < ?3 AND NOT (?4 AND routine) "
            "AND (?5 IS NULL OR worker = ?5) AND (?6 IS NULL OR job_id = ?6) " +
            order,
        after, window.since, window.until, request.warnings_only(), worker_of(request),
        request.has_job() ? std::optional(request.job()) : std::nullopt,
        std::min<u64>(count, INT64_MAX));
  };
  u64 after = request.after();
  if (request.has_latest()) {
    Query before =
        matching("SELECT id", "ORDER BY id DESC LIMIT 1 OFFSET ?7", after, request.latest());
    if (before.next()) before.read(after);
  }
  Query rows = matching("SELECT id, time, text, routine, worker, job_id", "ORDER BY id LIMIT ?7",
                        after, kEventsPerPage + 1);
  while (rows.next()) {
    if (page.events_size() == kEventsPerPage) return page.set_more(true);
    v1::Event& event = *page.add_events();
    event.set_id(rows.get<u64>());
    event.set_time(rows.get<double>());
    event.set_text(rows.get<std::string>());
    event.set_routine(rows.get<bool>());
    event.set_worker(rows.get<std::string>());
    if (const auto job = rows.get<std::optional<u64>>()) event.set_job(*job);
  }
}

void report_fleet(Connection& db, Seconds now, const v1::GetFleetReportRequest& request,
                  v1::GetFleetReportResponse& report) {
  const TimeWindow window = widened(window_of(request), now);
  Query rows = db.query(fmt::format(kReportSql, period_start_sql(request.period())), window.since,
                        window.until, worker_of(request));
  while (rows.next()) {
    if (report.rows_size() == kMostReportRows) {
      throw InputError(fmt::format(
          "the report would have more than {} rows; take longer periods, less time or one worker",
          kMostReportRows));
    }
    v1::GetFleetReportResponse::Row& row = *report.add_rows();
    row.set_period_start(rows.get<double>());
    row.set_worker(rows.get<std::string>());
    row.set_devices(rows.get<int>());
    row.set_ghz_days(rows.get<double>());
    row.set_factors(rows.get<u64>());
    row.set_failures(rows.get<u64>());
    row.set_busy_seconds(rows.get<double>());
    row.set_idle_seconds(rows.get<double>());
  }
}

}  // namespace bydiv
