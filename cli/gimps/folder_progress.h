#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "cli/gimps/folder_work.h"
#include "formats/gimps/checkpoint.h"

namespace bydiv {

// Keeps AutoPrimeNet's progress file up to date. The speed in it is measured over all the folder's
// jobs, so it is right for batches, for several devices and for a fleet that has other work too.
class FolderProgress {
 public:
  FolderProgress(const std::filesystem::path& folder, LineRules rules);

  // Call it after each FolderWork::follow_file().
  void update(const FolderWork& work);

 private:
  using Clock = std::chrono::steady_clock;

  void measure(const LineQueue& queue);

  ProgressFile file_;
  LineRules rules_;
  std::optional<Assignment> line_;  // the one in the file
  double ghz_days_in_file_ = 0;

  // Work and the time that it took. Both fade, so that their ratio is the recent speed.
  double recent_ghz_days_ = 0;
  Seconds recent_time_{};
  double ghz_days_seen_ = 0;
  std::optional<Clock::time_point> busy_since_;
};

}  // namespace bydiv
