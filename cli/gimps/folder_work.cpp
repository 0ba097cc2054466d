#include "cli/gimps/folder_work.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "cli/gimps/assignments.h"
#include "cli/gimps/result_records.h"
#include "cli/output/quantities.h"
#include "cli/running/job_following.h"
#include "client/outage.h"
#include "common/base/errors.h"
#include "common/cost.h"

namespace bydiv {

FolderWork::FolderWork(WorkFolder& folder, const OperatorClient& client, Settings settings)
    : folder_(folder),
      client_(client),
      settings_(std::move(settings)),
      queue_(client, settings_.rules) {}

void FolderWork::follow_file() {
  std::optional<Worktodo> news = folder_.read_if_changed();
  if (news) {
    // Warns only if there are more faults than before. Their texts cannot be compared, since the
    // line numbers in them change as lines are removed.
    if (news->faults.size() > file_.faults.size()) {
      for (const std::string& fault : news->faults) {
        spdlog::warn("{}; the line is passed over", fault);
      }
    }
    file_ = std::move(*news);
    queue_.follow(first_stages());
  }
  while (queue_.needs_stages()) queue_.follow(first_stages());
}

std::vector<Stage> FolderWork::first_stages() const {
  const size_t room = queue_.room();
  std::vector<Stage> stages;
  for (const Assignment& line : file_.assignments) {
    if (stages.size() >= room) break;
    bool is_next = true;
    for (Assignment& stage : folder_.rules().stages_of(line)) {
      if (queue_.skips(stage)) break;
      stages.push_back({std::move(stage), std::exchange(is_next, false)});
    }
  }
  return stages;
}

std::vector<v1::AssignmentStatus> FolderWork::settle() {
  show_progress();
  queue_.poll();
  show_progress();
  const std::vector<Assignment> finished = queue_.finished();
  if (finished.empty()) return {};

  // The results are recorded as written before take() reads them afresh. So work that is withdrawn
  // meanwhile either gets no result or raises an alarm.
  std::vector<Block> blocks;
  std::vector<Block> text_blocks;
  for (const Assignment& stage : finished) {
    (stage.form == Form::kMersenne ? blocks : text_blocks).push_back(stage.block());
  }
  retry_through_outage(
      [&] {
        record_written(client_, blocks,
                       weakly_canonical(absolute(folder_.results_file(Form::kMersenne))));
        record_written(client_, text_blocks,
                       weakly_canonical(absolute(folder_.results_file(Form::kWagstaff))));
      },
      client_.stop_token());
  std::vector<v1::AssignmentStatus> statuses = queue_.take(finished);

  std::vector<ResultLine> results;
  std::set<u64> jobs;
  for (const v1::AssignmentStatus& status : statuses) {
    if (jobs.insert(status.job().id()).second) spdlog::info("{}: done", status.job().description());
    results.push_back(result_of(status, settings_.credit));
  }
  if (settings_.proofs) write_proofs(results);
  if (!results.empty()) folder_.finish(results);
  return statuses;
}

void FolderWork::write_proofs(const std::vector<ResultLine>& results) {
  std::vector<std::string> lines;
  retry_through_outage(
      [&] {
        lines.clear();
        ProofCollector proofs(client_, [&](std::string line) { lines.push_back(std::move(line)); });
        for (const ResultLine& result : results) proofs.add(result);
        proofs.finish();
      },
      client_.stop_token());
  folder_.add_proofs(lines);
}

void FolderWork::show_progress() {
  const std::vector<const v1::Job*> jobs = queue_.active_jobs();
  if (jobs.empty()) return display_.reset();
  if (!display_) display_.emplace();
  Progress progress = progress_of(*jobs.front());
  progress.rate = jobs.front()->description() + (progress.rate.empty() ? "" : ", " + progress.rate);
  display_->show(progress);
}

void FolderWork::log_plan(double speed) const {
  double left = 0;
  for (const v1::Job* job : queue_.active_jobs()) left += job->left().cost();
  size_t count = 0;
  for (const Assignment& line : file_.assignments) {
    const Assignment first = folder_.rules().stages_of(line).front();
    if (queue_.skips(first)) continue;
    ++count;
    if (queue_.job_of(first) == nullptr) left += cost(line.block(), cheaper_method(line.block()));
  }
  spdlog::info("work lines: {}{}", count,
               speed > 0 ? "; estimated time " + duration_words(left / speed) : "");
}

void FolderWork::require_nothing_left_out() const {
  if (const size_t stuck = queue_.stuck(); stuck > 0) {
    throw std::runtime_error(
        fmt::format("lines that stalled and stay in the file: {}; see 'bydiv status'", stuck));
  }
  if (!file_.faults.empty()) throw InputError(file_.faults.front());
}

}  // namespace bydiv
