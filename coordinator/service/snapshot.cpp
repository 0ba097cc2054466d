#include "coordinator/service/snapshot.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include <cstdlib>

#include "coordinator/scheduler.h"

namespace bydiv {

std::ifstream open_snapshot(Store& store, Seconds now) {
  const std::filesystem::path parent =
      store.read_only() ? std::filesystem::temp_directory_path() : store.file().parent_path();
  std::string folder = parent / "bydiv-backup-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw StorageError(fmt::format("cannot make a copy in '{}': {}", parent.string(),
                                   std::generic_category().message(errno)));
  }
  const absl::Cleanup remove_folder = [&] {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  };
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
