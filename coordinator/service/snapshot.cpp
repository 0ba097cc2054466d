#include "coordinator/service/snapshot.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "coordinator/scheduler.h"

namespace bydiv {

std::ifstream open_snapshot(Store& store, Seconds now) {
  // One at a time under one name, so that the next backup clears what a killed process has left.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const std::string folder =
      store.read_only() ? fmt::format("{}/bydiv-snapshot-{}",
                                      std::filesystem::temp_directory_path().string(), getpid())
                        : store.file().string() + "-snapshot.tmp";
  const auto clear = [&] {
    std::error_code ignored;  // mkdir then fails
    std::filesystem::remove_all(folder, ignored);
  };
  clear();
  if (mkdir(folder.c_str(), 0700) != 0) {
    throw StorageError(
        fmt::format("cannot create '{}': {}", folder, std::generic_category().message(errno)));
  }
  const absl::Cleanup clear_afterwards = clear;
  const std::string file = folder + "/copy.db";
  store.copy_to(file);
  {
    Store copy(file);
    close_all_sessions(copy, now);
  }
  // One plain file again, which even a reader leaves alone.
  Connection(file, Connection::Access::kReadWrite).run_script("PRAGMA journal_mode = DELETE");
  std::ifstream stream;
  stream.exceptions(std::ios::failbit);
  stream.open(file, std::ios::binary);
  stream.exceptions(std::ios::badbit);
  return stream;
}

}  // namespace bydiv
