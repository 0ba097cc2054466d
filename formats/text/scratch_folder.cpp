#include "formats/text/scratch_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace bydiv {
namespace {

constexpr char kScratchLockName[] = ".bydiv-scratch-lock";

bool is_own_folder(const std::filesystem::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

void remove_abandoned_folders(const std::filesystem::path& parent, std::string_view prefix) {
  std::error_code ignored;  // what cannot be removed is left for another time
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().string().starts_with(prefix) || !is_own_folder(entry)) continue;
    const int lock = open((entry.path() / kScratchLockName).c_str(), O_RDWR | O_CLOEXEC);
    if (lock < 0) {
      // Either its maker died before it made the lock, and it is empty, or it is the user's own.
      rmdir(entry.path().c_str());
      continue;
    }
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) std::filesystem::remove_all(entry, ignored);
    close(lock);
  }
}

}  // namespace

ScratchFolder::ScratchFolder(const std::filesystem::path& parent, std::string_view prefix) {
  remove_abandoned_folders(parent, prefix);
  // Until it is locked, another process can take the new folder for abandoned. If that removes it,
  // another is made.
  do {
    std::string name = parent / fmt::format("{}XXXXXX", prefix);
    if (mkdtemp(name.data()) == nullptr) {
      const int cause = errno;
      throw std::system_error(cause, std::generic_category(),
                              "cannot create a folder in " + parent.string());
    }
    path_ = name;
    try {
      flock(lock_.emplace(path_ / kScratchLockName, O_RDWR | O_CREAT).descriptor(), LOCK_EX);
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::no_such_file_or_directory) throw;
    }
  } while (!exists(path_ / kScratchLockName));
}

ScratchFolder::~ScratchFolder() {
  lock_.reset();  // NFS cannot remove a folder that holds an open file
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace bydiv
