// Data for stdout, streamed as text, CSV or JSON.
#pragma once

#include <concepts>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options/command.h"
#include "common/math/u256.h"

namespace bydiv {

enum class Format { kText, kCsv, kJson };

[[nodiscard]] Option format_option();
[[nodiscard]] Format read_format(const Arguments& arguments);

// One value. Build it from text (anyone's: it is escaped), a bool, a double, a count, or wide().
struct Cell {
  enum class Kind { kNull, kText, kNumber, kWide, kBool };

  Cell() = default;
  Cell(std::string value) : kind(Kind::kText), text(std::move(value)) {}
  Cell(std::string_view value) : Cell(std::string(value)) {}
  Cell(const char* value) : Cell(std::string(value)) {}
  Cell(bool value) : kind(Kind::kBool), text(value ? "true" : "false") {}
  Cell(double value);  // null unless finite
  template <std::integral T>
  requires(sizeof(T) <= sizeof(u64)) Cell(T count)
      : kind(Kind::kNumber), text(std::to_string(count)) {}
  template <class T>
  Cell(const std::optional<T>& value) : Cell(value ? Cell(*value) : Cell()) {}

  // An integer that can pass 2^53, such as an exponent, a k or a factor: a string in JSON.
  [[nodiscard]] static Cell wide(u256 value);

  // The same value, which the text format shows as `words`, such as "3 h 20 min" for 12000.
  [[nodiscard]] Cell shown_as(std::string words) const;

  Kind kind = Kind::kNull;
  std::string text;
  std::string shown;
};

// A mean count, which the text format shows to one decimal, or to two digits if it is small.
[[nodiscard]] Cell expectation_cell(double mean);

// A document of tables and single fields, in memory that does not grow with its rows.
//   JSON  one object; a table is a member that holds an array of objects.
//   CSV   the first table alone, under a header.
//   text  aligned tables with an empty line between them, and "name: value" lines.
class Output {
 public:
  class Writer;

  explicit Output(Format format, std::FILE* stream = stdout);
  ~Output();

  // Starts a table, which the next table(), field() or finish() ends. The text format shows
  // `when_empty` in place of a table without rows.
  void table(std::string_view name, std::vector<std::string> columns, std::string when_empty = {});
  void row(const std::vector<Cell>& cells);
  void field(std::string_view name, const Cell& value);

  // Ends the document. Throws if any of it could not be written.
  void finish();

 private:
  void end_table();

  std::FILE* stream_;
  std::unique_ptr<Writer> writer_;
  size_t columns_ = 0;  // of the open table
};

// A whole document of named values: "name: value" lines, one JSON object, or one row of CSV.
void print_record(Format format, const std::vector<std::pair<std::string, Cell>>& fields);

// Throws if anything written to the stream was lost, as on a full disk.
void flush_output(std::FILE* stream);

}  // namespace bydiv
