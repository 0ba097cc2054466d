#include "coordinator/store/owner_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "coordinator/store/settings.h"

namespace bydiv {

OwnerLock::OwnerLock(const std::filesystem::path& database) : file_(database.string() + "-lock") {
  for (;;) {
    descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0 || flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      const int error = errno;
      if (descriptor_ >= 0) close(descriptor_);
      if (error == EWOULDBLOCK) {
        throw DatabaseInUse(fmt::format("database '{}' is in use by another coordinator or search",
                                        database.string()));
      }
      throw InputError(fmt::format("cannot write database '{}': {}", database.string(),
                                   std::generic_category().message(error)));
    }
    // An owner that was just leaving may have removed the file that we opened.
    struct stat status {};
    if (fstat(descriptor_, &status) != 0 || status.st_nlink > 0) return;
    close(descriptor_);
  }
}

OwnerLock::~OwnerLock() {
  unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace bydiv
