// Runs the real program as a process. Link bydiv_harness.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace bydiv::test {

using Words = std::vector<std::string>;

// Long enough for a loaded machine: a test that passes never waits it out.
inline constexpr std::chrono::seconds kPatience(120);

[[nodiscard]] std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

// Polls until the condition holds. Returns false if it does not within `limit`.
[[nodiscard]] bool wait_until(const std::function<bool()>& condition,
                              std::chrono::seconds limit = kPatience);

// "127.0.0.1:PORT", with a port that was free just now.
[[nodiscard]] std::string free_address();

// The words of "search 11 --bits 1:12".
[[nodiscard]] Words words(std::string_view line);

struct Outcome {
  int status = 0;  // the exit status, or 128 plus the signal that ended the process
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A directory that is removed with all it holds.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

struct Launch {
  std::string input = {};    // all of stdin
  Words environment = {};    // NAME=VALUE, added to the test's own, less its BYDIV_* variables
  std::string program = {};  // looked up in PATH; empty for bydiv
};

// A child that runs in `directory`. It is killed when this goes, or when the thread that started it
// ends.
class Process {
 public:
  Process(const TempDir& directory, const Words& arguments, const Launch& launch = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] bool running();
  void signal(int number);

  // What it has written so far.
  [[nodiscard]] std::string out() const { return read_file(streams_ / "out"); }
  [[nodiscard]] std::string err() const { return read_file(streams_ / "err"); }

  // Waits until stderr holds `text`. Throws if the process ends first, or kPatience runs out.
  void wait_for_log(std::string_view text);

  // Throws if the process has not ended within kPatience.
  Outcome wait();

 private:
  TempDir streams_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

[[nodiscard]] std::string program_path();

// Runs bydiv to its end.
Outcome run(const TempDir& directory, const Words& arguments, const Launch& launch = {});

// What the sqlite3 shell prints for a statement, without the last newline. Throws if it fails.
[[nodiscard]] std::string sql(const TempDir& directory, const std::string& database,
                              const std::string& statement);

}  // namespace bydiv::test
