#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/gimps/assignments.h"
#include "cli/gimps/folder_progress.h"
#include "cli/gimps/folder_work.h"
#include "cli/gimps/mfaktc_handover.h"
#include "cli/running/embedded_system.h"
#include "cli/running/endpoint.h"
#include "cli/running/signals.h"
#include "client/outage.h"
#include "common/base/errors.h"
#include "common/base/threads.h"
#include "proto/convert_work.h"

namespace bydiv {
namespace {

// Repeats a fleet's alarms about results in this log, which is the one that the folder's owner
// reads. The coordinator of local devices logs its alarms itself.
class AlarmLog {
 public:
  void update(const OperatorClient& client) {
    constexpr std::chrono::seconds kPeriod{10};
    const auto now = std::chrono::steady_clock::now();
    if (now < due_) return;
    due_ = now + kPeriod;
    v1::GetStatusResponse status;
    retry_through_outage([&] { status = client.status(OperatorClient::Jobs::kNone); },
                         client.stop_token());
    for (const v1::Alarm& alarm : status.alarms()) {
      if (alarm.kind() == "withdrawn result" && logged_.insert(alarm.subject()).second) {
        spdlog::error("{}: {}: {}", alarm.kind(), alarm.subject(), alarm.cause());
      }
    }
  }

 private:
  std::chrono::steady_clock::time_point due_;
  std::set<std::string> logged_;
};

class GimpsRun {
 public:
  explicit GimpsRun(const Arguments& arguments)
      : arguments_(arguments),
        path_(existing_folder(arguments.text("DIR"))),
        settings_(read_folder_settings(arguments, path_)),
        on_signal_(stop_on_signals(), [this] { stop_.request_stop(); }),
        folder_(WorkFolder::work_file_in(path_), settings_.rules, stop_.get_token()) {}

  void on_fleet() {
    const OperatorClient client(connect_to(read_remote(arguments_)), stop_.get_token());
    retry_through_outage([&] { client.require_newer_than_0_1("bydiv gimps"); }, stop_.get_token());
    AlarmLog alarms;
    work(client, 0, [&] { alarms.update(client); });
  }

  void on_local_devices() {
    EmbeddedSystem system(arguments_.with_fallback("--db", path_ / database_option().fallback));
    const std::stop_callback on_stop(system.stop_token(), [this] { stop_.request_stop(); });
    try {
      work(system.client(), system.start_devices(), [] {});
    } catch (const std::exception&) {
      if (system.stop_token().stop_requested()) system.throw_stop_cause();
      throw;
    }
  }

 private:
  static std::filesystem::path existing_folder(const std::filesystem::path& path) {
    if (std::filesystem::is_directory(path)) return path;
    throw InputError(
        fmt::format("there is no folder {}; name the one that holds worktodo.txt, or "
                    "make an empty one",
                    path.string()));
  }

  [[nodiscard]] FolderWork::Settings work_settings() const {
    FolderWork::Settings settings{{}, settings_.credit, arguments_.given("--proofs")};
    JobSpec spec;
    spec.after_factor = settings_.rules.after_factor;
    to_proto(spec, settings.rules.mutable_spec());
    settings.rules.set_batch_short_lines(true);
    return settings;
  }

  // `speed` is that of the devices, or 0 if it is not known.
  void work(const OperatorClient& client, double speed, const std::function<void()>& each_round) {
    constexpr Seconds kIdlePause{1};
    take_over_checkpoints(path_, folder_.read().assignments, client);
    FolderWork work(folder_, client, work_settings());
    FolderProgress progress(path_, settings_.rules);
    for (std::optional<bool> was_busy;;) {
      work.follow_file();
      progress.update(work);
      each_round();
      const bool busy = work.queue().busy();
      if (!busy && arguments_.given("--exit-when-idle")) return work.require_nothing_left_out();
      if (std::exchange(was_busy, busy) != busy) {
        busy ? work.log_plan(speed) : spdlog::info("waiting for work lines in {}", path_.string());
      }
      if (!busy && !sleep_unless_stopped(kIdlePause, stop_.get_token())) {
        throw CallError(CallError::Kind::kStopped, "interrupted");
      }
      work.settle();  // also when idle: an operator may have retried a stalled job
    }
  }

  const Arguments& arguments_;
  const std::filesystem::path path_;
  const FolderSettings settings_;
  std::stop_source stop_;
  const std::stop_callback<std::function<void()>> on_signal_;
  WorkFolder folder_;
};

void run_gimps(const Arguments& arguments) {
  const bool on_fleet = arguments.given("--coordinator");
  for (const Option& local : EmbeddedSystem::options()) {
    if (on_fleet && local.name != "--insecure" && arguments.on_command_line(local.name)) {
      arguments.at_most_one({"--coordinator", local.name});
    }
  }
  try {
    GimpsRun run(arguments);
    on_fleet ? run.on_fleet() : run.on_local_devices();
  } catch (const std::exception&) {
    // A signal is the usual end of this command.
    if (!stop_on_signals().stop_requested()) throw;
    spdlog::info("stopped; {}", on_fleet
                                    ? "the fleet goes on with the lines that are queued, and "
                                      "the same command collects their results"
                                    : "what was searched is saved, and the same command goes on");
  }
}

Options fleet_options() {
  Options options = remote_options(false);
  options.front().help = "Have this coordinator's fleet search, in place of the local devices";
  return options;
}

Options local_options() {
  Options options = EmbeddedSystem::options();
  std::erase_if(options, [](const Option& option) { return option.name == "--insecure"; });
  const auto database = std::ranges::find(options, "--db", &Option::name);
  database->help += fmt::format(" (default: DIR/{})", std::exchange(database->fallback, ""));
  return options;
}

}  // namespace

Command gimps_command() {
  return {
      .name = "gimps",
      .summary = "Work an AutoPrimeNet or mfaktc folder until stopped",
      .options = join({
          {{.name = "DIR", .help = "The folder of worktodo.txt and mfaktc.ini", .required = true},
           {.name = "--stages",
            .help = "A result for each bit level of a line (default: as mfaktc.ini says, else off)",
            .choices = {"on", "off"}},
           {.name = "--after-factor",
            .help =
                "What a line does after a factor (default: as mfaktc.ini says, else finish-level)",
            .choices = {"continue", "finish-level", "stop"}},
           {.name = "--form",
            .help = "The numbers of plain Factor= lines",
            .fallback = "mersenne",
            .choices = {"mersenne", "wagstaff"}},
           {"--proofs", "", "Also write proofs of the results, to results.proofs.txt"},
           {"--exit-when-idle", "", "End when no line is left, and do not wait for more"}},
          credit_options(),
          local_options(),
          fleet_options(),
      }),
      .examples = {"bydiv gimps ~/mfaktc", "bydiv gimps . --user NAME --proofs --gpu-load 80",
                   "bydiv gimps . --coordinator localhost:7467"},
      .run = run_gimps,
  };
}

}  // namespace bydiv
