#include "formats/gimps/work_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <map>

#include "formats/text/file_lock.h"
#include "formats/text/line_reader.h"

namespace bydiv {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxWorktodoBytes = 64 << 20;  // over two million lines

fs::path add_file_of(fs::path worktodo) { return worktodo.replace_extension(".add"); }

// Empty if the file is absent.
std::string read_work_file(const fs::path& path) {
  if (!fs::exists(path)) return "";
  const OpenFile file(path, O_RDONLY);
  if (file.size() > kMaxWorktodoBytes) {
    throw InputError(
        fmt::format("{} is larger than {} MiB", path.string(), kMaxWorktodoBytes >> 20));
  }
  std::string content = file.read(0, file.size());
  require_plain_text(content, path.string());
  if (content.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{} holds a NUL byte: it is damaged, binary or UTF-16 text", path.string()));
  }
  return content;
}

fs::path hidden_file_of(const fs::path& worktodo, std::string_view suffix) {
  return worktodo.parent_path() / fmt::format(".{}.bydiv{}", worktodo.filename().string(), suffix);
}

const fs::path& existing_worktodo(const fs::path& path) {
  if (path.extension() == ".add") {
    throw InputError(
        fmt::format("name the work file, not {}, which is read with it", path.string()));
  }
  const bool only_added = !fs::exists(path) && (fs::exists(add_file_of(path)) ||
                                                fs::exists(hidden_file_of(path, "-add")));
  if (!only_added && (!fs::is_regular_file(path) || ::access(path.c_str(), R_OK) != 0)) {
    throw InputError(fmt::format("cannot read the work file {}: {}", path.string(),
                                 fs::exists(path) ? "not a readable file" : "no such file"));
  }
  return path;
}

bool can_write_beside(const fs::path& file) {
  return ::access(fs::absolute(file).parent_path().c_str(), W_OK) == 0;
}

const fs::path& changeable_worktodo(const fs::path& path) {
  if (!can_write_beside(existing_worktodo(path))) {
    throw InputError(fmt::format("cannot write in the folder of {}", path.string()));
  }
  return path;
}

// Tells work lines apart as their results do. Known factors are not part of what was asked, and a
// result in words has no ID.
std::string key_of(const Assignment& work) {
  return describe_assignment(work) + (has_json_result(work) ? work.id : "");
}

// A key starts with the number's name.
std::string number_in(const std::string& key) { return key.substr(0, key.find(' ')); }

// The work without its upper level: a key that a line shares with the result of its first stage.
Assignment start_of(Assignment work) {
  work.bit_hi = 0;
  return work;
}

// Nothing unless the line is a result of bydiv's. Its `assignment` is the key of the work.
std::optional<TextSummary> read_own_result(std::string_view line) {
  if (line.find(kProgramName) == std::string_view::npos) return std::nullopt;
  if (line.starts_with('[')) return read_own_summary(line);
  try {
    const auto [result, checksum_fails] = parse_result(line);
    if (result.program != kProgramName || checksum_fails) return std::nullopt;
    return TextSummary{key_of(result.assignment), result.range_complete, !result.factors.empty()};
  } catch (const InputError&) {
    return std::nullopt;  // cut short by a crash, so not reported
  }
}

}  // namespace

Worktodo peek_worktodo(const fs::path& worktodo, Form form, const std::stop_token& stop) {
  Worktodo all;
  // The .add file first: lines that move meanwhile are then seen twice, not missed.
  for (const fs::path& path : {add_file_of(existing_worktodo(worktodo)), worktodo}) {
    std::optional<FileLock> lock;
    if (can_write_beside(path)) lock.emplace(path, "", stop);
    const Worktodo part = parse_worktodo(read_work_file(path), path.string(), form);
    all.assignments.insert(all.assignments.begin(), part.assignments.begin(),
                           part.assignments.end());
    all.faults.insert(all.faults.begin(), part.faults.begin(), part.faults.end());
  }
  std::set<Assignment> seen;
  std::erase_if(all.assignments, [&](const Assignment& work) { return !seen.insert(work).second; });
  return all;
}

WorkFolder::WorkFolder(const fs::path& worktodo, LineRules rules, std::stop_token stop,
                       StepObserver after_step)
    : rules_(rules),
      work_(changeable_worktodo(worktodo)),
      add_(add_file_of(work_)),
      results_(work_.parent_path() / "results.json.txt"),
      text_results_(work_.parent_path() / "results.txt"),
      token_(hidden_file_of(work_, "")),
      staged_(hidden_file_of(work_, "-add")),
      token_file_(token_, O_RDWR | O_CREAT),
      stop_(std::move(stop)),
      after_step_(std::move(after_step)) {
  if (::flock(token_file_.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw std::system_error(errno, std::generic_category(), "cannot lock " + token_.string());
    }
    throw InputError(fmt::format("another bydiv is working on {}", work_.string()));
  }
  sync_folder_of(token_);
  for (const fs::path& file : {work_, add_, results_, text_results_}) {
    FileLock::release_abandoned(file, token_);
  }
  if (fs::exists(staged_)) merge_staged(true);
  if (fs::exists(results_) || fs::exists(text_results_)) finish_reported();
}

fs::path WorkFolder::work_file_in(const fs::path& folder) {
  fs::path path = folder / "worktodo.txt";
  if (!fs::exists(path) && can_write_beside(path)) {
    const OpenFile created(path, O_WRONLY | O_CREAT);
  }
  return path;
}

Worktodo WorkFolder::read() { return parse_worktodo(read_content(), work_.string(), rules_.form); }

std::optional<Worktodo> WorkFolder::read_if_changed() {
  // Another program may be half-way through a change, which then shows at the next call.
  if (!fs::exists(add_) && last_read_ == read_work_file(work_)) return std::nullopt;
  std::string content = read_content();
  if (last_read_ == content) return std::nullopt;
  return parse_worktodo(last_read_.emplace(std::move(content)), work_.string(), rules_.form);
}

std::string WorkFolder::read_content() {
  if (fs::exists(add_)) {
    const FileLock lock(add_, token_, stop_);
    after_step_();
    if (!read_work_file(add_).empty()) {
      fs::rename(add_, staged_);
      sync_folder_of(staged_);
    }
    after_step_();
  }
  if (fs::exists(staged_)) merge_staged(false);
  const FileLock lock(work_, token_, stop_);
  after_step_();
  return read_work_file(work_);
}

void WorkFolder::merge_staged(bool maybe_merged) {
  const FileLock lock(work_, token_, stop_);
  after_step_();
  const std::string content = read_work_file(work_);
  const std::string added = with_lines_added("", read_work_file(staged_));
  if (!maybe_merged || !content.ends_with(added)) rewrite(with_lines_added(content, added));
  fs::remove(staged_);
  sync_folder_of(staged_);
  after_step_();
}

void WorkFolder::finish_reported() {
  std::set<std::string> numbers;
  for (const Assignment& work : read().assignments) numbers.insert(number_in(key_of(work)));
  Reported reported;
  for (const fs::path& results : {results_, text_results_}) {
    find_reported(results, numbers, reported);
  }
  if (reported.empty()) return;
  advance_lines([&](const Assignment& line) { return rest_after(reported, line); });
}

// Adds the file's results that are about one of the numbers.
void WorkFolder::find_reported(const fs::path& results, const std::set<std::string>& numbers,
                               Reported& reported) {
  if (numbers.empty() || !fs::exists(results)) return;
  const FileLock lock(results, token_, stop_);
  after_step_();
  const size_t before = reported.size();
  // Not a LineReader: no damage that another program did to this file should stop the work.
  std::ifstream lines(results, std::ios::binary);
  for (std::string line; std::getline(lines, line);) {
    const std::optional<TextSummary> result = read_own_result(line);
    if (!result || !numbers.contains(number_in(result->assignment))) continue;
    TextSummary& known = reported[result->assignment];
    known.range_complete |= result->range_complete;
    known.has_factors |= result->has_factors;
  }
  // Appending nothing syncs the file: a result must be on disk before its work line is removed.
  if (reported.size() > before) append_lines(results, {});
}

std::optional<Assignment> WorkFolder::rest_after(const Reported& reported,
                                                 const Assignment& line) const {
  ResultLine result{line};
  Assignment& part = result.assignment;
  for (; part.bit_hi >= line.bit_lo; --part.bit_hi) {
    const auto earlier = reported.find(key_of(part));
    if (earlier == reported.end()) continue;
    result.range_complete = earlier->second.range_complete;
    result.factors.assign(earlier->second.has_factors ? 1 : 0, "");  // which ones does not matter
    if (!rules_.settles(result, line)) continue;
    spdlog::info("{} already has the result for {}", results_file(line.form).string(),
                 describe_assignment(part));
    const std::optional<Assignment> rest = rules_.rest_of(line, result);
    return rest ? rest_after(reported, *rest) : std::nullopt;
  }
  return line;
}

void WorkFolder::add_proofs(const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  append_lines(work_.parent_path() / "results.proofs.txt", lines);
  after_step_();
}

void WorkFolder::finish(const std::vector<ResultLine>& results) {
  std::vector<std::string> json_lines;
  std::vector<std::string> text_lines;
  std::multimap<Assignment, const ResultLine*> by_start;
  for (const ResultLine& result : results) {
    if (has_json_result(result.assignment)) {
      json_lines.push_back(format_result(result));
    } else {
      std::ranges::move(format_result_text(result), std::back_inserter(text_lines));
    }
    by_start.emplace(start_of(result.assignment), &result);
  }
  append_results(results_, json_lines);
  append_results(text_results_, text_lines);
  after_step_();
  advance_lines([&](const Assignment& line) -> std::optional<Assignment> {
    for (auto [next, end] = by_start.equal_range(start_of(line)); next != end; ++next) {
      if (rules_.settles(*next->second, line)) return rules_.rest_of(line, *next->second);
    }
    return line;
  });
}

void WorkFolder::append_results(const fs::path& results, const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  const FileLock lock(results, token_, stop_);
  after_step_();
  append_lines(results, lines);
  after_step_();
}

void WorkFolder::advance_lines(const RestOfLine& rest_of) {
  const FileLock lock(work_, token_, stop_);
  after_step_();
  const std::string content = read_work_file(work_);
  const std::string kept = with_lines_advanced(content, rules_.form, rest_of);
  if (kept != content) rewrite(kept);
}

void WorkFolder::rewrite(std::string_view content) {
  const fs::path target = fs::weakly_canonical(work_);  // a symbolic link stays one
  last_read_.reset();                                   // a line that comes back at once is news
  replace_file(target, hidden_file_of(target, "-new"), content);
  after_step_();
}

}  // namespace bydiv
