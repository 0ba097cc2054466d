#pragma once

#include <filesystem>
#include <stop_token>

namespace bydiv {

// The lock that GIMPS programs put on FILE: an empty FILE.lck, which exists while it is held.
// Those programs take their locks in different orders, so never hold two at once.
//
// Such a lock names no owner, and one left by a crash would block everyone for ever. Ours is a hard
// link to an empty `token` file, by which a later run knows it as its own.
class FileLock {
 public:
  // Waits while another holds the lock, and says so in the log. Throws std::runtime_error if `stop`
  // is requested meanwhile. Without a token, or without hard links, the lock is a plain file.
  FileLock(const std::filesystem::path& file, const std::filesystem::path& token,
           const std::stop_token& stop);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // Removes the lock on `file` if it was made from `token`, which no live process may be using.
  static void release_abandoned(const std::filesystem::path& file,
                                const std::filesystem::path& token);

 private:
  std::filesystem::path path_;
};

}  // namespace bydiv
