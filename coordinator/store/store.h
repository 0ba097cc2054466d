// The database: one writing connection with group commit, and readers beside it. Thread-safe.
#pragma once

#include <condition_variable>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "coordinator/store/owner_lock.h"
#include "coordinator/store/sql.h"

namespace bydiv {

// A write failed, as on a full disk, and changed nothing. It may succeed later.
class StorageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The call is well formed, but cannot be served in this state: gRPC's FAILED_PRECONDITION.
class Refused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No such job, device or session.
class NotFound : public InputError {
 public:
  using InputError::InputError;
};

class Store {
 public:
  static constexpr char kInMemory[] = ":memory:";

  // With write access, creates or migrates the file and becomes its only owner. Throws InputError,
  // or DatabaseInUse, with the file's name and the cause.
  explicit Store(const std::filesystem::path& file,
                 Connection::Access access = Connection::Access::kReadWrite);
  ~Store();

  // As OwnerLock::announce().
  void announce(const std::string& address, const std::string& credentials) const {
    if (lock_) lock_->announce(address, credentials);
  }

  // Calls work(Connection&) in a transaction, possibly on another caller's thread, and returns its
  // result once that is on disk. If `work` throws, it changes nothing. All writers wait meanwhile,
  // so slow checks belong before the call. Throws StorageError, or Refused if read-only.
  template <class Work>
  auto write(const Work& work) {
    return with_result(&Store::run_write, work);
  }

  // Calls work(Connection&) on one snapshot. It delays no writer, but the log grows while it runs.
  template <class Work>
  auto read(const Work& work) {
    return with_result(&Store::run_read, work);
  }

  // Writes a snapshot to a file that is missing or empty.
  void copy_to(const std::filesystem::path& file);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool read_only() const { return writer_ == nullptr; }

  // Why the last write failed; empty once a write has changed something again.
  [[nodiscard]] std::string storage_error();

 private:
  using Action = std::function<void(Connection&)>;
  struct Write;

  template <class Work>
  auto with_result(void (Store::*run)(const Action&), const Work& work) {
    using Result = std::invoke_result_t<Work, Connection&>;
    if constexpr (std::is_void_v<Result>) {
      (this->*run)(std::cref(work));
    } else {
      Result result{};
      (this->*run)([&](Connection& db) { result = work(db); });
      return result;
    }
  }

  void open_for_writing();
  void open_for_reading();
  void read_upgraded_copy();
  void run_write(const Action& action);
  void run_read(const Action& action);
  void commit(const std::vector<Write*>& group);
  void set_storage_error(const std::string& error);
  void with_reader(const Action& action);

  std::filesystem::path file_;
  std::optional<OwnerLock> lock_;
  std::mutex writer_mutex_;
  std::unique_ptr<Connection> writer_;  // closed after the readers, so that it removes the log
  std::unique_ptr<Connection> upgraded_copy_;  // of an older version; SQLite deletes it on closing

  std::mutex mutex_;  // guards the rest
  std::vector<Write*> queue_;
  bool committing_ = false;
  std::string storage_error_;
  std::vector<std::unique_ptr<Connection>> idle_readers_;
  size_t busy_readers_ = 0;
  std::condition_variable reader_free_;
};

}  // namespace bydiv
