// A GIMPS work folder: reads its work lines, and writes their results so that a crash loses none.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <stop_token>
#include <vector>

#include "formats/gimps/line_rules.h"
#include "formats/gimps/result_text.h"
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
  // member throws if `stop` is requested while it waits for a lock. An earlier result settles a
  // line only if these rules would have given it too.
  WorkFolder(
      const std::filesystem::path& worktodo, LineRules rules, std::stop_token stop,
      StepObserver after_step = [] {});

  // The folder's worktodo.txt. An empty one is made if there is none.
  [[nodiscard]] static std::filesystem::path work_file_in(const std::filesystem::path& folder);

  [[nodiscard]] const LineRules& rules() const { return rules_; }
  [[nodiscard]] const std::filesystem::path& results_file(Form form) const {
    return form == Form::kMersenne ? results_ : text_results_;
  }

  // Moves the lines of the .add file into the work file, and reads that.
  [[nodiscard]] Worktodo read();
  // As read(), but returns nothing, and takes no lock, if the files are as they were at the last
  // call.
  [[nodiscard]] std::optional<Worktodo> read_if_changed();

  // Appends to results.proofs.txt.
  void add_proofs(const std::vector<std::string>& lines);

  // Appends the results, then removes what they have settled from the work file.
  void finish(const std::vector<ResultLine>& results);

 private:
  // bydiv's results in a file, by the work that they are for.
  using Reported = std::map<std::string, TextSummary>;

  [[nodiscard]] std::string read_content();
  void merge_staged(bool maybe_merged);
  void finish_reported();
  void find_reported(const std::filesystem::path& results, const std::set<std::string>& numbers,
                     Reported& reported);
  [[nodiscard]] std::optional<Assignment> rest_after(const Reported& reported,
                                                     const Assignment& line) const;
  void append_results(const std::filesystem::path& results, const std::vector<std::string>& lines);
  void advance_lines(const RestOfLine& rest_of);
  void rewrite(std::string_view content);

  LineRules rules_;
  std::filesystem::path work_;
  std::filesystem::path add_;
  std::filesystem::path results_;
  std::filesystem::path text_results_;
  std::filesystem::path token_;   // see FileLock; also locked itself, against a second bydiv
  std::filesystem::path staged_;  // the .add file, on its way into the work file
  OpenFile token_file_;
  std::stop_token stop_;
  StepObserver after_step_;
  std::optional<std::string> last_read_;
};

}  // namespace bydiv
