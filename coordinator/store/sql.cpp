#include "coordinator/store/sql.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "common/math/numbers.h"
#include "coordinator/store/stored_number.h"

namespace bydiv {
namespace {

constexpr int kBusyTimeoutMilliseconds = 5000;

std::string expand_block_columns(std::string_view sql) {
  return absl::StrReplaceAll(std::string(sql), {{"{block}",
                                                 "form, axis, exponent_first, exponent_last, "
                                                 "selection, range_first, range_last, listed"},
                                                {"{block?}", "?, ?, ?, ?, ?, ?, ?, ?"}});
}

// A reader has to create the write-ahead log if there is none, and cannot remove it afterwards. On
// read-only media that fails. For another user's or a write-protected database it makes files that
// the owner cannot write, which locks the owner out. (SQLite gives root's files to the owner.)
bool must_read_without_log(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || exists(std::filesystem::path(file) += "-wal"))
    return false;
  return access(file.parent_path().c_str(), W_OK) != 0 || (status.st_mode & S_IWUSR) == 0 ||
         (geteuid() != status.st_uid && geteuid() != 0);
}

std::unique_ptr<SQLite::Database> open_sqlite(const std::filesystem::path& file, bool read_only,
                                              bool without_log) {
  std::string name = file.string();
  int flags = SQLITE_OPEN_NOMUTEX |
              (read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  if (without_log) {
    name = "file:" + absl::StrReplaceAll(name, {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}}) +
           "?immutable=1";
    flags |= SQLITE_OPEN_URI;
  }
  return std::make_unique<SQLite::Database>(name, flags, kBusyTimeoutMilliseconds);
}

}  // namespace

struct Query::Prepared {
  Prepared(SQLite::Database& database, const std::string& sql) : statement(database, sql) {}

  SQLite::Statement statement;
  bool in_use = false;
};

Query::Query(Prepared& prepared) : prepared_(&prepared) { prepared.in_use = true; }

Query::Query(Query&& other) noexcept
    : prepared_(std::exchange(other.prepared_, nullptr)),
      parameter_(other.parameter_),
      column_(other.column_) {}

Query::~Query() {
  if (prepared_ == nullptr) return;
  prepared_->statement.tryReset();
  prepared_->in_use = false;
}

bool Query::next() {
  column_ = 0;
  return prepared_->statement.executeStep();
}

void Query::put(i64 value) { prepared_->statement.bind(++parameter_, value); }

void Query::put(u256 value) {
  if (bit_length(value) < 64) {
    put(static_cast<i64>(value));
  } else {
    put(stored_number(to_big(value)));
  }
}

void Query::put(double value) { prepared_->statement.bind(++parameter_, value); }

void Query::put(std::string_view text) {
  prepared_->statement.bind(++parameter_, std::string(text));
}

void Query::put(const Blob& blob) {
  prepared_->statement.bind(++parameter_, blob.bytes.data(), static_cast<int>(blob.bytes.size()));
}

void Query::put(std::nullopt_t) { prepared_->statement.bind(++parameter_); }

void Query::put(const Block& block) {
  bind(block.form, block.range.axis, block.exponents.span, block.exponents.selection,
       block.range.span, block.exponents.listed);
}

void Query::take(i64& value) { value = prepared_->statement.getColumn(column_++).getInt64(); }

void Query::take(u256& value) {
  const SQLite::Column column = prepared_->statement.getColumn(column_++);
  if (column.isInteger()) {
    value = static_cast<u64>(column.getInt64());
    return;
  }
  std::string_view text = column.getText();
  while (text.starts_with('x')) text.remove_prefix(1);
  // This is several times quicker, and enough for nearly every number.
  if (absl::uint128 narrow = 0; absl::SimpleAtoi({text.data(), text.size()}, &narrow)) {
    value = static_cast<u128>(narrow);
    return;
  }
  try {
    value = parse_number(text, "the stored number");
  } catch (const InputError& error) {  // it is not the caller who is at fault
    throw std::runtime_error(std::string("the database is damaged: ") + error.what());
  }
}

void Query::take(double& value) { value = prepared_->statement.getColumn(column_++).getDouble(); }

void Query::take(std::string& bytes) {
  bytes = prepared_->statement.getColumn(column_++).getString();
}

void Query::take(Block& block) {
  read(block.form, block.range.axis, block.exponents.span, block.exponents.selection,
       block.range.span, block.exponents.listed);
}

bool Query::skip_null() {
  if (!prepared_->statement.isColumnNull(column_)) return false;
  ++column_;
  return true;
}

Connection::Connection(const std::filesystem::path& file, Access access) {
  const bool read_only = access == Access::kReadOnly;
  if (read_only && must_read_without_log(file)) frozen_at_ = last_write_time(file);
  database_ = open_sqlite(file, read_only, frozen_at_.has_value());
}

Connection::~Connection() = default;

Query Connection::prepare(std::string_view sql) {
  auto entry = statements_.find(sql);
  if (entry == statements_.end()) entry = statements_.try_emplace(std::string(sql)).first;
  for (const auto& prepared : entry->second) {
    if (!prepared->in_use) return Query(*prepared);
  }
  entry->second.push_back(std::make_unique<Query::Prepared>(*database_, expand_block_columns(sql)));
  return Query(*entry->second.back());
}

void Connection::run_script(const std::string& sql) { database_->exec(sql); }

void Connection::copy_from(Connection& source) {
  SQLite::Backup(*database_, *source.database_).executeStep();
}

i64 Connection::changes() const { return database_->getChanges(); }

i64 Connection::last_inserted_id() const { return database_->getLastInsertRowid(); }

bool Connection::in_transaction() const {
  return sqlite3_get_autocommit(database_->getHandle()) == 0;
}

bool Connection::read_only() const {
  return sqlite3_db_readonly(database_->getHandle(), "main") == 1;
}

}  // namespace bydiv
