#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <stop_token>
#include <vector>

#include "formats/gimps/result_line.h"
#include "formats/gimps/worktodo.h"
#include "formats/text/durable_file.h"

namespace bydiv {

// The work in a worktodo file and in the .add file beside it. Changes neither. `form` is that of
// a plain Factor= line.
[[nodiscard]] Worktodo peek_worktodo(const std::filesystem::path& worktodo, Form form,
                                     const std::stop_token& stop);

// A worktodo file, with the .add file, results.json.txt and results.txt beside it, all of which
// other programs and people may change at any time. Results for Mersenne numbers go to the first
// results file, and all others to the second.
//
// A result is on disk before its work line goes. So after a crash, a line either has no result yet,
// or has one that the next run finds and does not write again.
class WorkFolder {
 public:
  // Called after each change on disk. Tests crash there.
  using StepObserver = std::function<void()>;

  // Throws InputError if there is no such work file, or if another bydiv is working on it. Every
  // member throws if `stop` is requested while it waits for a lock. An earlier result that ended at
  // a factor settles a line only if this run, by `stop_at_first`, would end there too.
  WorkFolder(
      const std::filesystem::path& worktodo, Form form, bool stop_at_first, std::stop_token stop,
      StepObserver after_step = [] {});

  // Moves the lines of the .add file into the work file, and reads that.
  [[nodiscard]] Worktodo read();

  // Appends the results, then removes their work lines.
  void finish(const std::vector<ResultLine>& results);

 private:
  void merge_staged(bool maybe_merged);
  void finish_reported(bool stop_at_first);
  [[nodiscard]] std::map<std::string, bool> find_reported(const std::filesystem::path& results,
                                                          const std::set<std::string>& open);
  void append_results(const std::filesystem::path& results, const std::vector<std::string>& lines);
  void remove_lines(const std::set<Assignment>& finished);
  void rewrite(std::string_view content);

  Form form_;
  std::filesystem::path work_;
  std::filesystem::path add_;
  std::filesystem::path results_;
  std::filesystem::path text_results_;
  std::filesystem::path token_;   // see FileLock; also locked itself, against a second bydiv
  std::filesystem::path staged_;  // the .add file, on its way into the work file
  OpenFile token_file_;
  std::stop_token stop_;
  StepObserver after_step_;
};

}  // namespace bydiv
