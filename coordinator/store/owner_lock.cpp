#include "coordinator/store/owner_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <iomanip>
#include <system_error>
#include <utility>

namespace bydiv {
namespace {

Owner read_owner(const std::filesystem::path& lock_file) {
  Owner owner;
  std::ifstream(lock_file) >> owner.process >> std::quoted(owner.address) >>
      std::quoted(owner.credentials);
  return owner;
}

std::string describe_owner(const Owner& owner) {
  if (owner.process == 0) return "another coordinator or search";
  return fmt::format(
      "{} (process {})",
      owner.address.empty() ? "a search or an import" : "the coordinator at " + owner.address,
      owner.process);
}

}  // namespace

DatabaseInUse::DatabaseInUse(const std::filesystem::path& database, Owner owner)
    : InputError(
          fmt::format("database '{}' is in use by {}", database.string(), describe_owner(owner))),
      owner_(std::move(owner)) {}

OwnerLock::OwnerLock(const std::filesystem::path& database) : file_(database.string() + "-lock") {
  for (;;) {
    descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0 || flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      const int error = errno;
      if (descriptor_ >= 0) close(descriptor_);
      if (error == EWOULDBLOCK) throw DatabaseInUse(database, read_owner(file_));
      throw InputError(fmt::format("cannot write database '{}': {}", database.string(),
                                   std::generic_category().message(error)));
    }
    // An owner that was just leaving may have removed the file that we opened.
    struct stat status {};
    if (fstat(descriptor_, &status) != 0 || status.st_nlink > 0) break;
    close(descriptor_);
  }
  announce("", "");
}

void OwnerLock::announce(const std::string& address, const std::string& credentials) const {
  std::ofstream(file_) << getpid() << ' ' << std::quoted(address) << ' ' << std::quoted(credentials)
                       << '\n';
}

OwnerLock::~OwnerLock() {
  unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace bydiv
