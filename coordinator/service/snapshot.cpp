#include "coordinator/service/snapshot.h"

#include "coordinator/scheduler.h"
#include "formats/text/scratch_folder.h"

namespace bydiv {

std::ifstream open_snapshot(Store& store, Seconds now) {
  const std::filesystem::path& original = store.file();
  const ScratchFolder folder =
      store.read_only() || original == Store::kInMemory
          ? ScratchFolder(std::filesystem::temp_directory_path(), "bydiv-snapshot-")
          : ScratchFolder(original.parent_path(), original.filename().string() + "-snapshot.tmp");
  const std::filesystem::path file = folder / "copy.db";
  store.copy_to(file);
  {
    Store copy(file);
    close_all_sessions(copy, now);
  }
  // Without a write-ahead log, reading the copy creates no files beside it.
  Connection(file, Connection::Access::kReadWrite).run_script("PRAGMA journal_mode = DELETE");
  std::ifstream stream;
  stream.exceptions(std::ios::failbit);
  stream.open(file, std::ios::binary);
  stream.exceptions(std::ios::badbit);
  return stream;
}

}  // namespace bydiv
