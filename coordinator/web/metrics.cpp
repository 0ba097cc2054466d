#include "coordinator/web/metrics.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "proto/bydiv/v1/results.pb.h"

namespace bydiv {
namespace {

std::string metric_label(std::string_view name, const std::string& value) {
  return fmt::format(R"({}="{}")", name,
                     absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}));
}

class MetricsText {
 public:
  void family(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP bydiv_{0} {1}\n# TYPE bydiv_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
  }

  template <class Value>
  void sample(Value value, const std::string& labels = "") {
    text_ +=
        fmt::format("bydiv_{}{} {}\n", name_, labels.empty() ? "" : '{' + labels + '}', +value);
  }

  [[nodiscard]] std::string take() { return std::move(text_); }

 private:
  std::string text_;
  std::string_view name_;
};

void add_job_metrics(const v1::GetOverviewResponse& overview, MetricsText& out) {
  const auto& counts = overview.job_counts();
  out.family("jobs", "Jobs by state.");
  out.sample(counts.active(), R"(state="active")");
  out.sample(counts.done(), R"(state="done")");
  out.sample(counts.cancelled(), R"(state="cancelled")");
  out.sample(counts.stalled(), R"(state="stalled")");

  out.family("jobs_paused", "Jobs that are paused. They also count as active or stalled.");
  out.sample(overview.queue().paused());
  out.family("queue_time_left_seconds", "The estimated time until no job is active.");
  if (overview.queue().has_seconds_left()) out.sample(overview.queue().seconds_left());

  // Prometheus keeps the label "job" for itself.
  const auto label = [](const v1::Job& job) { return fmt::format(R"(job_id="{}")", job.id()); };
  out.family("job_progress_ratio", "The share of an active job that is done.");
  for (const v1::Job& job : overview.jobs()) {
    if (job.state() != v1::Job::STATE_ACTIVE || job.total().cost() <= 0) continue;
    out.sample(std::clamp(1 - job.left().cost() / job.total().cost(), 0.0, 1.0), label(job));
  }
  out.family("job_time_left_seconds", "The estimated time left of a job that devices are on.");
  for (const v1::Job& job : overview.jobs()) {
    if (job.has_seconds_left()) out.sample(job.seconds_left(), label(job));
  }
}

void add_device_metrics(const v1::GetOverviewResponse& overview, MetricsText& out) {
  using v1::Device;
  out.family("devices", "Devices by state.");
  for (const auto& [state, name] : {std::pair{Device::STATE_WORKING, "working"},
                                    {Device::STATE_IDLE, "idle"},
                                    {Device::STATE_OFFLINE, "offline"},
                                    {Device::STATE_QUARANTINED, "quarantined"}}) {
    out.sample(std::ranges::count(overview.devices(), state, &Device::state),
               metric_label("state", name));
  }

  const auto each = [&](std::string_view name, std::string_view help, const auto& value) {
    out.family(name, help);
    for (const Device& device : overview.devices()) {
      out.sample(std::invoke(value, device), metric_label("worker", device.worker_name()) + ',' +
                                                 metric_label("device_id", device.device_id()));
    }
  };
  const auto working = [](const Device& d) { return d.state() == Device::STATE_WORKING; };
  each("device_working", "Whether the device holds a lease.", working);
  each("device_quarantined", "Whether the device is quarantined.",
       [](const Device& d) { return d.state() == Device::STATE_QUARANTINED; });
  each("device_last_seen_timestamp_seconds", "When the device last called.", &Device::last_seen);
  each("device_k_per_second", "The values of k covered a second; 0 unless working.",
       [&](const Device& d) { return working(d) ? d.rate().k() : 0; });
  each("device_ghz_days_per_day", "The rate in GIMPS credit; 0 unless working.",
       [&](const Device& d) { return working(d) ? d.rate().ghz_days() * 86400 : 0; });
  each("device_units_total", "Units finished.", &Device::units);
  each("device_audits_passed_total", "Audits passed.", &Device::audits_passed);
  each("device_witnesses_seen_total", "Witnesses reported.", &Device::witnesses_seen);
  each("device_witnesses_expected_total", "Witnesses expected.", &Device::witnesses_expected);
}

}  // namespace

std::string prometheus_text(const v1::GetOverviewResponse& overview) {
  MetricsText out;
  out.family("build_info", "The coordinator's version.");
  out.sample(1, metric_label("version", overview.version()));
  out.family("storage_failing", "Whether the last write to the database failed.");
  out.sample(!overview.storage_error().empty());
  out.family("alarms", "Alarms that no operator has cleared.");
  out.sample(overview.alarm_count());
  out.family("factors_total", "Factors in the database, found or imported.");
  out.sample(overview.factor_count());
  add_job_metrics(overview, out);
  add_device_metrics(overview, out);
  return out.take();
}

}  // namespace bydiv
