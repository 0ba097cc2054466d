#include "cli/gimps/folder_progress.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/running/job_following.h"
#include "common/cost.h"

namespace bydiv {

FolderProgress::FolderProgress(const std::filesystem::path& folder, LineRules rules)
    : file_(folder), rules_(rules) {}

void FolderProgress::measure(const LineQueue& queue) {
  constexpr Seconds kMemory{600};
  const Clock::time_point now = Clock::now();
  const double done = queue.ghz_days_done() - std::exchange(ghz_days_seen_, queue.ghz_days_done());
  if (busy_since_) {
    const Seconds step = now - *busy_since_;
    const double kept = std::exp(-step / kMemory);
    recent_ghz_days_ = recent_ghz_days_ * kept + done;
    recent_time_ = recent_time_ * kept + step;
  }
  busy_since_ = queue.active_jobs().empty() ? std::nullopt : std::optional(now);
}

void FolderProgress::update(const FolderWork& work) {
  measure(work.queue());
  const auto line = std::ranges::find(work.lines(), Form(Form::kMersenne), &Assignment::form);
  if (line == work.lines().end()) {
    line_.reset();
    return file_.remove();
  }
  // AutoPrimeNet takes a file that does not change for a sign that the work has stalled.
  if (line_ == *line && ghz_days_in_file_ == ghz_days_seen_) return;
  line_ = *line;
  ghz_days_in_file_ = ghz_days_seen_;

  double done = 0;
  for (const Assignment& stage : rules_.stages_of(*line)) {
    const v1::Job* job = work.queue().job_of(stage);
    if (job != nullptr) done += job_progress(*job) * ghz_days(stage.block());
  }
  const double whole = ghz_days(line->block());
  const bool timed = recent_ghz_days_ > 0 && whole > 0;
  file_.write(*line, whole > 0 ? done / whole : 0,
              timed ? std::optional(recent_time_ * (whole / recent_ghz_days_)) : std::nullopt);
}

}  // namespace bydiv
