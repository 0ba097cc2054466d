// Works through the lines of a work folder: what `gimps` and `search --worktodo` share.
#pragma once

#include <string>
#include <vector>

#include "cli/gimps/line_queue.h"
#include "cli/output/progress.h"
#include "formats/gimps/work_folder.h"

namespace bydiv {

// A round is follow_file(), then settle(). The results of a round are written together, so a file
// of many short lines is rewritten once a round, not once a line.
class FolderWork {
 public:
  struct Settings {
    v1::SubmitAssignmentsRequest rules;  // a request without assignments
    Credit credit;
    bool proofs = false;
  };

  // Keeps references to the first two.
  FolderWork(WorkFolder& folder, const OperatorClient& client, Settings settings);

  // Reads the work file, and queues and cancels jobs to match.
  void follow_file();
  // Waits for about a second if there is work, and writes the results that are ready. Returns them.
  std::vector<v1::AssignmentStatus> settle();

  // "work lines: 3; estimated time 5 min", at this speed of the devices.
  void log_plan(double speed) const;
  // Throws if lines stay in the file because they are bad or have stalled.
  void require_nothing_left_out() const;

  [[nodiscard]] const LineQueue& queue() const { return queue_; }
  // As of the last follow_file().
  [[nodiscard]] const std::vector<Assignment>& lines() const { return file_.assignments; }

 private:
  [[nodiscard]] std::vector<Stage> first_stages() const;
  void show_progress();
  void write_proofs(const std::vector<ResultLine>& results);

  WorkFolder& folder_;
  const OperatorClient& client_;
  const Settings settings_;
  LineQueue queue_;
  Worktodo file_;
  std::optional<ProgressDisplay> display_;  // while there is work
};

}  // namespace bydiv
