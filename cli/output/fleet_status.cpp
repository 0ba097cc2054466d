#include "cli/output/fleet_status.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/output/quantities.h"

namespace bydiv {
namespace {

using Row = std::vector<Cell>;

// The rows of the summary's three tables. With the lines around them, they make at most 24 lines.
constexpr size_t kAlarmsOnScreen = 3;
constexpr size_t kJobsOnScreen = 5;
constexpr size_t kWorkersOnScreen = 6;

Cell k_rate_cell(double rate) { return Cell(rate).shown_as(quantity_words(rate)); }

Cell credit_rate_cell(double ghz_days_per_second) { return ghz_days_per_second * 86'400; }

Cell progress_cell(const v1::Job& job) {
  const double done = job_progress(job);
  return Cell(done).shown_as(fmt::format("{:.1f}%", std::floor(done * 1000) / 10));
}

// Of a job or of the queue.
template <class Message>
Cell time_left_cell(const Message& message) {
  if (!message.has_seconds_left()) return {};
  return Cell(message.seconds_left()).shown_as(duration_words(message.seconds_left()));
}

std::string device_state_name(const v1::Device& device) {
  return device.draining() && device.state() != v1::Device::STATE_QUARANTINED ? "draining"
                                                                              : state_name(device);
}

// Nothing if the time is unknown, or too far off to be worth a date.
std::optional<std::string> when_queue_is_empty(const FleetStatus& status) {
  constexpr double kThousandYears = 3e10;
  const v1::Queue& queue = status.queue();
  if (!queue.has_seconds_left() || queue.seconds_left() > kThousandYears) return std::nullopt;
  return utc_words(status.now() + queue.seconds_left());
}

Row alarm_row(const v1::Alarm& alarm) { return {alarm.kind(), alarm.subject(), alarm.cause()}; }

// All that waits for an operator.
std::vector<Row> alarm_rows(const FleetStatus& status) {
  std::vector<Row> rows;
  if (!status.storage_error().empty())
    rows.push_back({"storage", "database", status.storage_error()});
  for (const v1::Device& device : status.devices()) {
    if (device.state() != v1::Device::STATE_QUARANTINED) continue;
    rows.push_back({"quarantined", device.device_id(), device.quarantine_reason()});
  }
  for (const v1::Alarm& alarm : status.alarms()) rows.push_back(alarm_row(alarm));
  for (const v1::SetAsideUnit& unit : status.set_aside()) {
    rows.push_back(
        {"set aside", fmt::format("job {}: {}", unit.job(), unit.description()),
         fmt::format("failed {} times, last with: {}", unit.failures(), unit.last_error())});
  }
  return rows;
}

// Prints the first `most` of the rows, of which there are `total`, and how to see the rest.
void print_first_rows(std::vector<std::string> columns, std::vector<Row> rows, size_t most,
                      size_t total, std::string_view table) {
  if (rows.empty()) return;
  rows.resize(std::min(rows.size(), most));
  Output output(Format::kText);
  output.table(table, std::move(columns));
  for (const Row& row : rows) output.row(row);
  output.finish();
  if (total > rows.size()) fmt::print("and {} more: see --show {}\n", total - rows.size(), table);
}

void summarize_alarms(const FleetStatus& status) {
  const std::vector<Row> rows = alarm_rows(status);
  if (rows.empty()) return fmt::print("No alarms.\n");
  print_first_rows({"alarm", "subject", "cause"}, rows, kAlarmsOnScreen,
                   rows.size() + status.alarm_count() - status.alarms_size(), "alarms");
}

// Such as "2 working, 1 idle". Counts of 0 are left out.
template <class Counts>
std::string counts_in_words(const Counts& counts) {
  std::vector<std::string> parts;
  for (const auto& [word, count] : counts) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, word));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

void summarize_queue(const FleetStatus& status) {
  const v1::Queue& queue = status.queue();
  std::string line = "Jobs: " + counts_in_words(std::vector<std::pair<const char*, u64>>{
                                    {"active", queue.active()},
                                    {"paused", queue.paused()},
                                    {"stalled", queue.stalled()},
                                    {"finished (see --show jobs)", queue.finished()}});
  if (queue.active() > 0 && queue.has_seconds_left()) {
    line += ". The queue is empty in " + duration_words(queue.seconds_left());
    if (const auto time = when_queue_is_empty(status)) line += ", at " + *time;
  } else if (queue.active() > 0) {
    line += queue.speed() > 0 ? ". The workers online are too old for some of them"
                              : ". No device is online to take them";
  }
  fmt::print("{}.\n", line);
  std::vector<Row> rows;
  for (const v1::Job& job : status.queued_jobs()) {
    rows.push_back({job.id(), job_state_name(job), job.priority(), progress_cell(job),
                    time_left_cell(job), job.new_factor_count(), job.description()});
  }
  print_first_rows({"job", "state", "priority", "progress", "time_left", "factors", "work"}, rows,
                   kJobsOnScreen, queue.active() + queue.paused() + queue.stalled(), "jobs");
}

// The devices of one worker, or of the whole fleet.
struct DeviceGroup {
  void add(const v1::Device& device) {
    ++states[device_state_name(device)];
    ++models[device.device_name()];
    if (device.state() != v1::Device::STATE_WORKING) return;
    k_rate += device.rate().k();
    ghz_days_rate += device.rate().ghz_days();
  }

  // Workers with a quarantined device come first, and those that are all offline last.
  [[nodiscard]] int rank() const {
    return states.contains("quarantined") ? 0 : states.size() == states.count("offline") ? 2 : 1;
  }

  std::map<std::string, u64, std::greater<>> states;  // "working" first
  std::map<std::string, u64> models;
  double k_rate = 0;
  double ghz_days_rate = 0;
};

void summarize_workers(const FleetStatus& status) {
  if (status.devices().empty()) return fmt::print("No workers.\n");
  DeviceGroup fleet;
  std::map<std::string, DeviceGroup> by_name;
  for (const v1::Device& device : status.devices()) {
    fleet.add(device);
    by_name[device.worker_name()].add(device);
  }
  fmt::print("Devices: {}{}.\n", counts_in_words(fleet.states),
             fleet.k_rate > 0 ? "; " + rate_words(fleet.k_rate, fleet.ghz_days_rate) : "");

  std::vector<std::pair<std::string, DeviceGroup>> workers(by_name.begin(), by_name.end());
  std::ranges::stable_sort(workers, {}, [](const auto& worker) { return worker.second.rank(); });
  std::vector<Row> rows;
  rows.reserve(workers.size());
  for (const auto& [name, group] : workers) {
    rows.push_back(
        {name, counts_in_words(group.states), k_rate_cell(group.k_rate),
         credit_rate_cell(group.ghz_days_rate),
         group.models.size() == 1 ? group.models.begin()->first : counts_in_words(group.models)});
  }
  print_first_rows({"worker", "devices", "k_per_second", "ghz_days_per_day", "model"}, rows,
                   kWorkersOnScreen, rows.size(), "workers");
}

}  // namespace

std::string job_state_name(const v1::Job& job) { return job.paused() ? "paused" : state_name(job); }

double job_progress(const v1::Job& job) {
  if (job.state() == v1::Job::STATE_DONE || job.total().cost() <= 0) return 1;
  return std::clamp(1 - job.left().cost() / job.total().cost(), 0.0, 1.0);
}

void print_job_table(const FleetStatus& status, Output& output) {
  output.table("jobs",
               {"job", "state", "priority", "progress", "time_left", "k_per_second",
                "ghz_days_per_day", "factors", "work"},
               "No jobs.");
  for (const v1::Job& job : status.jobs()) {
    output.row({job.id(), job_state_name(job), job.priority(), progress_cell(job),
                time_left_cell(job), k_rate_cell(job.rate().k()),
                credit_rate_cell(job.rate().ghz_days()), job.new_factor_count(),
                job.description()});
  }
}

void print_worker_table(const FleetStatus& status, Output& output) {
  output.table("workers",
               {"worker", "state", "last_seen", "k_per_second", "ghz_days_per_day", "units",
                "audits_passed", "device", "device_id"},
               "No workers.");
  for (const v1::Device& device : status.devices()) {
    const double ago = std::max(std::round(status.now() - device.last_seen()), 0.0);
    output.row({device.worker_name(), device_state_name(device),
                Cell(utc_words(device.last_seen()))
                    .shown_as(ago == 0 ? "now" : duration_words(ago) + " ago"),
                k_rate_cell(device.rate().k()), credit_rate_cell(device.rate().ghz_days()),
                device.units(), device.audits_passed(), device.device_name(), device.device_id()});
  }
}

void begin_alarm_table(Output& output, std::string when_empty) {
  output.table("alarms", {"alarm", "subject", "cause"}, std::move(when_empty));
}

void print_alarm_rows(const google::protobuf::RepeatedPtrField<v1::Alarm>& alarms, Output& output) {
  for (const v1::Alarm& alarm : alarms) output.row(alarm_row(alarm));
}

void print_alarm_table(const FleetStatus& status, Output& output) {
  begin_alarm_table(output);
  for (const Row& row : alarm_rows(status)) output.row(row);
  if (const u64 more = status.alarm_count() - status.alarms_size(); more > 0) {
    output.row({"more", fmt::format("{} alarms", more), "'bydiv clear-alarms' prints them all"});
  }
}

void print_event_table(const FleetStatus& status, Output& output) {
  output.table("events", {"time", "event"}, "No events.");
  for (const v1::Event& event : status.events())
    output.row({utc_words(event.time()), event.text()});
}

void print_queue_table(const FleetStatus& status, Output& output) {
  const v1::Queue& queue = status.queue();
  output.table("queue", {"active", "paused", "stalled", "finished", "ghz_days_left", "time_left",
                         "empty_at"});
  output.row({queue.active(), queue.paused(), queue.stalled(), queue.finished(),
              queue.left().ghz_days(), time_left_cell(queue), when_queue_is_empty(status)});
}

void print_status_summary(const FleetStatus& status) {
  summarize_alarms(status);
  fmt::print("\n");
  summarize_queue(status);
  fmt::print("\n");
  summarize_workers(status);
  flush_output(stdout);
}

}  // namespace bydiv
