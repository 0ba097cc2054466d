#pragma once

#include <filesystem>

namespace bydiv {

// Makes this the only coordinator of a database, until it is destroyed or the process dies. The
// lock is on a file of its own: closing any descriptor of the database would drop SQLite's locks.
class OwnerLock {
 public:
  // Throws DatabaseInUse, or InputError if the lock file cannot be made.
  explicit OwnerLock(const std::filesystem::path& database);
  ~OwnerLock();

  OwnerLock(const OwnerLock&) = delete;
  OwnerLock& operator=(const OwnerLock&) = delete;

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace bydiv
