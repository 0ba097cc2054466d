#include "cli/gimps/worktodo_search.h"

#include <spdlog/spdlog.h>

#include <climits>
#include <map>
#include <utility>

#include "cli/gimps/assignments.h"
#include "cli/output/quantities.h"
#include "cli/running/embedded_system.h"
#include "cli/running/job_following.h"
#include "cli/running/signals.h"
#include "client/result_calls.h"
#include "common/base/errors.h"
#include "common/cost.h"
#include "common/limits.h"
#include "formats/gimps/work_folder.h"

namespace bydiv {
namespace {

// Lines are queued far ahead and finished in batches, so the devices never wait for the disk or for
// a lock, and a file of many short lines is rewritten once a round, not once a line.
// As many again may be finished and waiting for their results, and one call asks about them all.
constexpr size_t kLinesQueuedAhead = kMaxItemsPerMessage / 2;
constexpr double kRoundSeconds = 1;

class WorktodoSearch {
 public:
  explicit WorktodoSearch(const Arguments& arguments)
      : rules_(read_assignment_rules(arguments)),
        credit_(read_credit(arguments)),
        folder_(arguments.text("--worktodo"), Form(), rules_.spec().stop_at_first(),
                stop_on_signals()),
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
    int priority = 0;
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
    std::vector<Assignment>& lines = todo.assignments;
    std::span<const Assignment> ahead;
    do {
      std::erase_if(lines, [&](const Assignment& work) { return passed_over_.contains(work); });
      ahead = std::span(lines).first(std::min(lines.size(), kLinesQueuedAhead));
      cancel_all_but({ahead.begin(), ahead.end()});
    } while (!queue(ahead.subspan(count_queued_in_order(ahead))));
    if (!started_ && !active_jobs().empty()) start_devices(std::span(lines).subspan(ahead.size()));
  }

  [[nodiscard]] size_t count_queued_in_order(std::span<const Assignment> lines) const {
    int above = INT_MAX;
    const auto first_other = std::ranges::find_if(lines, [&](const Assignment& work) {
      const auto line = queued_.find(work);
      return line == queued_.end() ||
             line->second.priority >= std::exchange(above, line->second.priority);
    });
    return first_other - lines.begin();
  }

  // Puts the lines behind all others, even those that are queued already. False if any is left out.
  bool queue(std::span<const Assignment> lines) {
    v1::SubmitAssignmentsRequest request = rules_;
    request.set_priority(next_priority_);
    request.set_falling_priority(true);
    const auto statuses = submit_assignments(system_.client(), request, lines);
    for (size_t i = 0; i < lines.size(); ++i, --next_priority_) {
      if (statuses[i].has_assignment()) {
        queued_[lines[i]].status = statuses[i];
        queued_[lines[i]].priority = next_priority_;
      } else {
        spdlog::info("M{} already has a factor; its line stays in the file", lines[i].exponent);
        passed_over_.insert(lines[i]);
      }
    }
    return std::ranges::all_of(statuses, &v1::AssignmentStatus::has_assignment);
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

  void cancel_all_but(const std::set<Assignment>& present) {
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
      spdlog::info("{}: put aside, as its line has moved or gone", job.description());
      return true;
    });
  }

  // In the order in which they run.
  [[nodiscard]] std::map<int, const v1::Job*, std::greater<>> active_jobs() const {
    std::map<int, const v1::Job*, std::greater<>> jobs;
    for (const auto& [work, line] : queued_) {
      const v1::Job& job = line.status.job();
      if (job.state() == v1::Job::STATE_ACTIVE) jobs[line.priority] = &job;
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
    request.set_job(jobs.rbegin()->second->id());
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
        spdlog::error("{}: {}", status.job().description(), state_name(status.job()));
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
  int next_priority_ = 0;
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
