#pragma once

#include <filesystem>
#include <string>

#include "common/base/errors.h"

namespace bydiv {

// What the owner of a database writes in its lock file, so that a command that finds the database
// in use can tell the user what to do.
struct Owner {
  long process = 0;              // 0 if the owner wrote nothing, as in release 0.1
  std::string address = {};      // HOST:PORT; empty unless it takes calls
  std::string credentials = {};  // the file that an operator's calls need, if any
};

// Another process owns the database. It can still be opened read-only.
class DatabaseInUse : public InputError {
 public:
  DatabaseInUse(const std::filesystem::path& database, Owner owner);

  [[nodiscard]] const Owner& owner() const { return owner_; }

 private:
  Owner owner_;
};

// Makes this the only coordinator of a database, until it is destroyed or the process dies. The
// lock is on a file of its own: closing any descriptor of the database would drop SQLite's locks.
class OwnerLock {
 public:
  // Throws DatabaseInUse, or InputError if the lock file cannot be made.
  explicit OwnerLock(const std::filesystem::path& database);
  ~OwnerLock();

  OwnerLock(const OwnerLock&) = delete;
  OwnerLock& operator=(const OwnerLock&) = delete;

  // Tells others how to reach this process; see Owner. It is only advice, so this never fails.
  void announce(const std::string& address, const std::string& credentials) const;

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace bydiv
