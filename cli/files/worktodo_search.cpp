#include "cli/files/worktodo_search.h"

#include <spdlog/spdlog.h>

#include <map>

#include "cli/embedded.h"
#include "cli/files/assignments.h"
#include "cli/files/result_calls.h"
#include "cli/files/work_folder.h"
#include "cli/jobs.h"
#include "cli/signals.h"
#include "cli/wording.h"
#include "common/cost.h"
#include "common/errors.h"
#include "proto/limits.h"

namespace bydiv {
namespace {

// Lines are queued far ahead and finished in batches, so the devices never wait for the disk or for
// a lock, and a file of many short lines is rewritten once a round, not once a line.
constexpr size_t kLinesQueuedAhead = kMaxItemsPerMessage;
constexpr double kRoundSeconds = 1;

class WorktodoSearch {
 public:
  explicit WorktodoSearch(const Arguments& arguments)
      : rules_(read_assignment_rules(arguments)),
        credit_(read_credit(arguments)),
        folder_(arguments.text("--worktodo"), stop_on_signals()),
        system_(arguments) {}

  void run() {
    try {
      for (follow_file(); !queued_.empty(); follow_file()) {
        wait_a_round();
        settle();
      }
    } catch (const CallError& error) {
      if (error.kind() != CallError::Kind::kStopped) throw;
      system_.throw_stop_cause();
    }
  }

  void report(Format format) const {
    answer_.print(format);
    if (stalled_ > 0) {
      throw std::runtime_error(
          fmt::format("lines that stalled and stay in the file: {}; see 'bydiv status'", stalled_));
    }
    if (!faults_.empty()) throw InputError(faults_.front());
  }

 private:
  struct Line {
    v1::AssignmentStatus status;
    int factors_logged = 0;
  };

  void follow_file() {
    Worktodo todo = folder_.read();
    // By their count: their line numbers change as lines go.
    if (todo.faults.size() > faults_.size()) {
      for (const std::string& fault : todo.faults)
        spdlog::warn("{}; the line is passed over", fault);
    }
    faults_ = std::move(todo.faults);
    cancel_removed({todo.assignments.begin(), todo.assignments.end()});

    std::erase_if(todo.assignments, [&](const Assignment& work) {
      return queued_.contains(work) || passed_over_.contains(work);
    });
    std::span<const Assignment> waiting = todo.assignments;
    while (!waiting.empty() && queued_.size() < kLinesQueuedAhead) {
      const size_t count = std::min(waiting.size(), kLinesQueuedAhead - queued_.size());
      queue(waiting.first(count));
      waiting = waiting.subspan(count);
    }
    if (!started_ && !active_jobs().empty()) start_devices(waiting);
  }

  void queue(std::span<const Assignment> lines) {
    const auto statuses = submit_assignments(system_.client(), rules_, lines);
    for (size_t i = 0; i < lines.size(); ++i) {
      if (statuses[i].has_assignment()) {
        queued_[lines[i]].status = statuses[i];
      } else {
        spdlog::info("M{} already has a factor; its line stays in the file", lines[i].exponent);
        passed_over_.insert(lines[i]);
      }
    }
  }

  void start_devices(std::span<const Assignment> waiting) {
    started_ = true;
    double left = 0;
    for (const auto& [work, line] : queued_) left += line.status.job().left().cost();
    for (const Assignment& work : waiting) left += cost(work.block(), Method::kLadder);
    const double speed = system_.start_devices();
    spdlog::info("work lines: {}; estimated time {}", queued_.size() + waiting.size(),
                 duration_words(left / speed));
  }

  void cancel_removed(const std::set<Assignment>& present) {
    std::set<u64> wanted_jobs;  // lines that differ only in their ID share a job
    for (const auto& [work, line] : queued_) {
      if (present.contains(work)) wanted_jobs.insert(line.status.job().id());
    }
    std::erase_if(queued_, [&](const auto& entry) {
      if (present.contains(entry.first)) return false;
      const v1::Job& job = entry.second.status.job();
      // Finished work gets its result all the same.
      if (!wanted_jobs.contains(job.id()) &&
          system_.client().cancel(job.id()).state() == v1::Job::STATE_DONE) {
        return false;
      }
      spdlog::info("{}: its line has left the file", job.description());
      return true;
    });
  }

  // By id, which is the order in which they run.
  [[nodiscard]] std::map<u64, const v1::Job*> active_jobs() const {
    std::map<u64, const v1::Job*> jobs;
    for (const auto& [work, line] : queued_) {
      const v1::Job& job = line.status.job();
      if (job.state() == v1::Job::STATE_ACTIVE) jobs[job.id()] = &job;
    }
    return jobs;
  }

  void wait_a_round() {
    const auto jobs = active_jobs();
    if (jobs.empty()) return;
    const v1::Job& first = *jobs.begin()->second;
    Progress progress = progress_of(first);
    progress.rate = first.description() + (progress.rate.empty() ? "" : ", " + progress.rate);
    display_.show(progress);

    v1::WatchJobRequest request;
    request.set_job(jobs.rbegin()->first);
    request.set_wait_seconds(kRoundSeconds);
    (void)system_.client().watch(request);
  }

  // Brings the queued lines up to date, and writes the results of those that are done.
  void settle() {
    v1::ListAssignmentsRequest request;
    for (const auto& [work, line] : queued_) request.add_numbers(line.status.number());
    std::ranges::sort(*request.mutable_numbers());
    const auto news = system_.client().unary(&ResultStub::ListAssignments, request);

    std::vector<ResultLine> results;
    for (const v1::AssignmentStatus& status : news.assignments()) {
      const Assignment work = from_proto(status.assignment());
      Line& line = queued_.at(work);
      line.status = status;
      for (; line.factors_logged < status.factors_size(); ++line.factors_logged) {
        spdlog::info("M{} has a factor: {}", work.exponent,
                     from_proto(status.factors(line.factors_logged)));
      }
      if (status.job().state() == v1::Job::STATE_ACTIVE) continue;
      queued_.erase(work);
      if (status.job().state() == v1::Job::STATE_DONE) {
        spdlog::info("{}: done", status.job().description());
        results.push_back(result_of(status, credit_));
        answer_.add(status);
      } else {
        spdlog::error("{}: {}", status.job().description(), job_state_name(status.job()));
        passed_over_.insert(work);
        ++stalled_;
      }
    }
    if (!results.empty()) folder_.finish(results);
  }

  const v1::SubmitAssignmentsRequest rules_;
  const Credit credit_;
  WorkFolder folder_;
  EmbeddedSystem system_;
  ProgressDisplay display_;
  bool started_ = false;
  std::map<Assignment, Line> queued_;
  std::set<Assignment> passed_over_;
  size_t stalled_ = 0;
  std::vector<std::string> faults_;
  JointAnswer answer_;
};

}  // namespace

void search_worktodo(const Arguments& arguments) {
  WorktodoSearch search(arguments);
  search.run();
  search.report(read_format(arguments));
}

}  // namespace bydiv
