#include "coordinator/store/store.h"

#include <SQLiteCpp/Exception.h>
#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <sqlite3.h>
#include <unistd.h>

#include "coordinator/store/schema.h"

namespace bydiv {
namespace {

// Each has a page cache of 2 MB.
constexpr size_t kMaxReaders = 16;

constexpr char kWriterSettings[] = R"sql(
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA cache_size = -32768;
PRAGMA temp_store = MEMORY;
PRAGMA wal_autocheckpoint = 4096;
PRAGMA journal_size_limit = 67108864;
)sql";

void roll_back_if_open(Connection& db) {
  if (db.in_transaction()) db.run("ROLLBACK");
}

// Throws InputError if the write-ahead log's files are not writable. Another user's sqlite3 shell
// leaves such files behind, and SQLite's own error would not name them.
void check_log_is_writable(const std::filesystem::path& database) {
  for (const std::string& file : {database.string() + "-wal", database.string() + "-shm"}) {
    if (access(file.c_str(), W_OK) == 0 || errno != EACCES) continue;
    throw InputError(
        fmt::format("'{}' is not writable; give it the database's owner and mode", file));
  }
}

void check_still_frozen(const Connection& reader, const std::filesystem::path& file) {
  if (!reader.frozen_at() || reader.frozen_at() == last_write_time(file)) return;
  throw StorageError(
      fmt::format("database '{}' was changed while it was being read; try again", file.string()));
}

i64 total_changes(Connection& db) { return db.find<i64>("SELECT total_changes()").value_or(0); }

}  // namespace

struct Store::Write {
  const Action& action;
  std::condition_variable turn = {};
  bool done = false;
  std::exception_ptr error = nullptr;
};

Store::Store(const std::filesystem::path& file, Connection::Access access) : file_(file) {
  const auto unusable = [&](std::string_view cause) {
    return InputError(fmt::format("cannot use database '{}': {}", file.string(), cause));
  };
  if (file.empty()) throw unusable("the name is empty");
  if (file != kInMemory) {
    // Two names of one file must lead to one lock.
    std::error_code error;
    file_ = std::filesystem::weakly_canonical(std::filesystem::absolute(file), error);
    if (error) throw unusable(error.message());
    const auto status = std::filesystem::status(file_, error);
    if (exists(status) && !is_regular_file(status)) throw unusable("it is not a plain file");
    if (access == Connection::Access::kReadWrite) lock_.emplace(file_);
  }
  try {
    access == Connection::Access::kReadWrite ? open_for_writing() : open_for_reading();
  } catch (const SQLite::Exception& error) {
    throw unusable(error.what());
  } catch (const InputError& error) {
    throw unusable(error.what());
  }
}

Store::~Store() = default;

void Store::open_for_writing() {
  writer_ = std::make_unique<Connection>(file_, Connection::Access::kReadWrite);
  if (writer_->read_only()) throw InputError("it is not writable");  // before a read makes a log
  check_log_is_writable(file_);
  (void)schema_version(*writer_);  // before the settings change a foreign file
  writer_->run_script(kWriterSettings);
  migrate(*writer_);
}

void Store::open_for_reading() {
  if (!std::filesystem::exists(file_)) throw InputError("there is no such file");
  const size_t version = read([](Connection& db) { return schema_version(db); });
  if (version == 0) throw InputError("it is empty");
  if (version < migrations().size()) read_upgraded_copy();
}

// Copies a database of an older schema, and migrates the copy. The file itself must stay as it is:
// this is a reader, and an older bydiv may be at work on it.
void Store::read_upgraded_copy() {
  auto copy = std::make_unique<Connection>("", Connection::Access::kReadWrite);
  with_reader([&](Connection& db) { copy->copy_from(db); });
  idle_readers_.clear();
  migrate(*copy);
  upgraded_copy_ = std::move(copy);
}

// Whoever finds no commit under way commits for all who have queued up, then passes the turn on.
void Store::run_write(const Action& action) {
  if (read_only()) {
    throw Refused(fmt::format("database '{}' is open for reading only", file_.string()));
  }
  Write write{action};
  std::unique_lock lock(mutex_);
  queue_.push_back(&write);
  write.turn.wait(lock, [&] { return write.done || !committing_; });
  if (!write.done) {
    committing_ = true;
    const std::vector<Write*> group = std::exchange(queue_, {});
    lock.unlock();
    commit(group);
    lock.lock();
    committing_ = false;
    if (!queue_.empty()) queue_.front()->turn.notify_one();
    for (Write* member : group) {
      member->done = true;
      member->turn.notify_one();
    }
  }
  if (write.error) std::rethrow_exception(write.error);
}

void Store::commit(const std::vector<Write*>& group) {
  const std::lock_guard lock(writer_mutex_);
  Connection& db = *writer_;
  try {
    roll_back_if_open(db);
    const i64 changes_before = total_changes(db);
    db.run("BEGIN IMMEDIATE");
    for (Write* write : group) {
      db.run("SAVEPOINT one");
      try {
        write->action(db);
      } catch (const SQLite::Exception&) {
        throw;  // SQLite may have rolled back the whole transaction
      } catch (...) {
        write->error = std::current_exception();
        db.run("ROLLBACK TO one");
      }
      db.run("RELEASE one");
    }
    db.run("COMMIT");
    if (total_changes(db) != changes_before) set_storage_error("");
  } catch (const std::exception& error) {
    const StorageError failure(
        fmt::format("cannot write database '{}': {}", file_.string(), error.what()));
    for (Write* write : group) write->error = std::make_exception_ptr(failure);
    set_storage_error(failure.what());
    try {
      roll_back_if_open(db);
    } catch (const SQLite::Exception& again) {
      spdlog::debug("the rollback is left to the next write: {}", again.what());
    }
  }
}

void Store::set_storage_error(const std::string& error) {
  const std::lock_guard lock(mutex_);
  if (error == storage_error_) return;
  storage_error_ = error;
  if (error.empty()) {
    spdlog::info("the database takes writes again");
  } else {
    spdlog::error("{}; nothing is acknowledged until a write succeeds", error);
  }
}

std::string Store::storage_error() {
  const std::lock_guard lock(mutex_);
  return storage_error_;
}

void Store::run_read(const Action& action) {
  with_reader([&](Connection& db) {
    db.run("BEGIN");
    try {
      action(db);
    } catch (...) {
      roll_back_if_open(db);
      throw;
    }
    roll_back_if_open(db);  // COMMIT would fail if the action has met a damaged page
  });
}

void Store::copy_to(const std::filesystem::path& file) {
  try {
    with_reader([&](Connection& db) { db.run("VACUUM INTO ?", absolute(file).string()); });
  } catch (const SQLite::Exception& error) {
    throw StorageError(fmt::format("cannot write '{}': {}", file.string(), error.what()));
  }
}

void Store::with_reader(const Action& action) {
  if (file_ == kInMemory || upgraded_copy_) {  // no second connection can reach it
    const std::lock_guard lock(writer_mutex_);
    action(upgraded_copy_ ? *upgraded_copy_ : *writer_);
    return;
  }
  std::unique_ptr<Connection> reader;
  {
    std::unique_lock lock(mutex_);
    reader_free_.wait(lock, [&] { return busy_readers_ < kMaxReaders; });
    ++busy_readers_;
    if (!idle_readers_.empty()) {
      reader = std::move(idle_readers_.back());
      idle_readers_.pop_back();
    }
  }
  const absl::Cleanup give_back = [&] {
    const std::lock_guard lock(mutex_);
    // A frozen reader would never see what a writer does later.
    if (reader && !reader->in_transaction() && !reader->frozen_at()) {
      idle_readers_.push_back(std::move(reader));
    }
    --busy_readers_;
    reader_free_.notify_one();
  };
  if (!reader) reader = std::make_unique<Connection>(file_, Connection::Access::kReadOnly);
  try {
    action(*reader);
  } catch (const std::exception&) {
    check_still_frozen(*reader, file_);  // a file that changes looks damaged
    throw;
  }
  check_still_frozen(*reader, file_);
}

}  // namespace bydiv
