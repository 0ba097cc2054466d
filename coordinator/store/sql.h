// Typed access to one SQLite connection, with prepared statements kept for reuse.
//
//   for (Query query = db.query("SELECT id, {block} FROM piece WHERE job_id = ?", id);
//   query.next();)
//     query.read(piece.id, piece.block);
//
// In SQL text, {block} stands for the eight columns of a Block, and {block?} for their parameters.
// Its classes are not among them: the tables that can hold classes have two more columns.
// Abilities take three columns: methods, forms and divisor_bits.
//
// A u64 or u256 is stored exactly and in order: as an INTEGER below 2^63, and from there on as the
// text 'x' and 39 digits, which SQLite sorts after every integer. ltrim(column, 'x0') is the
// decimal form of any such number but 0. stored_number.h has the form of numbers from 2^128 on.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "common/abilities.h"
#include "common/block.h"
#include "coordinator/store/encoding.h"
#include "coordinator/store/settings.h"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace bydiv {

// One run of a statement. It must not outlive its connection or its transaction.
class Query {
 public:
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  Query(Query&& other) noexcept;
  ~Query();

  // Binds the next parameters.
  template <class... Values>
  void bind(const Values&... values) {
    (put(values), ...);
  }

  // Steps to the next row; false at the end.
  bool next();

  // Reads the row's next columns.
  template <class... Values>
  void read(Values&... values) {
    (take(values), ...);
  }

  template <class T>
  [[nodiscard]] T get() {
    T value{};
    take(value);
    return value;
  }

 private:
  friend class Connection;
  struct Prepared;
  explicit Query(Prepared& prepared);

  void put(i64 value);
  void put(u256 value);
  void put(double value);
  void put(std::string_view text);
  void put(const Blob& blob);
  void put(std::nullopt_t);
  void put(const Block& block);
  void put(Form form) { put(form.kind()); }
  void put(int value) { put(i64{value}); }
  void put(u64 value) { put(u256{value}); }
  void put(Seconds time) { put(time.count()); }
  void put(const std::string& text) { put(std::string_view(text)); }
  void put(const char* text) { put(std::string_view(text)); }
  void put(const std::vector<u64>& ascending) { put(Blob{pack_ascending(ascending)}); }
  void put(const Findings& findings) { put(encode_findings(findings)); }
  void put(const Abilities& abilities) {
    bind(i64{abilities.methods}, i64{abilities.forms}, abilities.divisor_bits);
  }
  template <class T>
  requires std::is_enum_v<T>
  void put(T value) { put(static_cast<i64>(value)); }
  template <class T>
  void put(const Interval<T>& span) {
    bind(span.first, span.last);
  }
  template <class T>
  void put(const std::optional<Interval<T>>& span) {
    span ? put(*span) : bind(std::nullopt, std::nullopt);
  }
  template <class T>
  void put(const std::optional<T>& value) {
    value ? put(*value) : put(std::nullopt);
  }

  void take(i64& value);
  void take(u256& value);
  void take(double& value);
  void take(std::string& bytes);
  void take(Block& block);
  void take(Form& form) { form = get<Form::Kind>(); }
  void take(u64& value) { value = static_cast<u64>(get<u256>()); }
  void take(Seconds& time) { time = Seconds(get<double>()); }
  void take(std::vector<u64>& list) { list = unpack_ascending(get<std::string>()); }
  void take(Findings& findings) { findings = decode_findings(get<std::string>()); }
  void take(Abilities& abilities) {
    abilities = {static_cast<u32>(get<i64>()), static_cast<u32>(get<i64>()), get<int>()};
  }
  template <class T>
  requires std::is_enum_v<T> || std::is_same_v<T, int> || std::is_same_v<T, bool>
  void take(T& value) { value = static_cast<T>(get<i64>()); }
  template <class T>
  void take(Interval<T>& span) {
    read(span.first, span.last);
  }
  template <class T>
  void take(std::optional<Interval<T>>& span) {
    const auto first = get<std::optional<T>>();
    const auto last = get<std::optional<T>>();
    span = first && last ? std::optional(Interval<T>{*first, *last}) : std::nullopt;
  }
  template <class T>
  void take(std::optional<T>& value) {
    value = skip_null() ? std::nullopt : std::optional(get<T>());
  }
  bool skip_null();

  Prepared* prepared_;
  int parameter_ = 0;
  int column_ = 0;
};

// One thread at a time may use it. Faults throw SQLite::Exception.
class Connection {
 public:
  enum class Access { kReadOnly, kReadWrite };

  Connection(const std::filesystem::path& file, Access access);
  ~Connection();

  template <class... Values>
  [[nodiscard]] Query query(std::string_view sql, const Values&... values) {
    Query query = prepare(sql);
    query.bind(values...);
    return query;
  }

  // Runs a statement that returns no rows, and returns how many it changed.
  template <class... Values>
  i64 run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return changes();
  }

  // The first column of the first row; nothing if there is no row or it is NULL.
  template <class T, class... Values>
  [[nodiscard]] std::optional<T> find(std::string_view sql, const Values&... values) {
    Query rows = query(sql, values...);
    return rows.next() ? rows.get<std::optional<T>>() : std::nullopt;
  }

  template <class... Values>
  [[nodiscard]] bool exists(std::string_view sql, const Values&... values) {
    return query(sql, values...).next();
  }

  // The first column of every row, for loops that change the table they read.
  template <class T, class... Values>
  [[nodiscard]] std::vector<T> column(std::string_view sql, const Values&... values) {
    std::vector<T> all;
    for (Query rows = query(sql, values...); rows.next();) all.push_back(rows.get<T>());
    return all;
  }

  // Runs several statements, without keeping them prepared.
  void run_script(const std::string& sql);

  // Replaces the whole database with a snapshot of another.
  void copy_from(Connection& source);

  [[nodiscard]] i64 changes() const;
  [[nodiscard]] i64 last_inserted_id() const;
  [[nodiscard]] bool in_transaction() const;
  [[nodiscard]] bool read_only() const;
  // Set if it reads the file without the write-ahead log and without locks, as it may when no
  // writer is at work. What it reads is right only while the file keeps this time of modification.
  [[nodiscard]] std::optional<std::filesystem::file_time_type> frozen_at() const {
    return frozen_at_;
  }

 private:
  Query prepare(std::string_view sql);

  std::optional<std::filesystem::file_time_type> frozen_at_;
  std::unique_ptr<SQLite::Database> database_;
  // The prepared statements, by their SQL. One text has several if it has been run inside a loop
  // over its own rows.
  std::map<std::string, std::vector<std::unique_ptr<Query::Prepared>>, std::less<>> statements_;
};

}  // namespace bydiv
