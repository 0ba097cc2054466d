#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/form.h"
#include "common/math/u256.h"
#include "formats/text/line_reader.h"

namespace bydiv {

struct TableColumn {
  std::vector<std::string_view> names;  // what a header may call it; messages use the first
  bool required = true;
};

// Streams the rows of a table as people and spreadsheets save it: fields separated by commas,
// semicolons or tabs, quoted or not, with empty rows and # comments anywhere and titles on top.
// A quoted field may span lines.
//
// A header names the columns, in any order and letter case, among any others. A table without one
// holds exactly the required columns, in the order given, and the first of them is a number.
//
//   TableReader table(path, {{{"exponent", "p"}}, {{"factor"}}});
//   while (table.next()) use(table.exponent(0), table.number(1));
//
// Every fault is an InputError that names the file and the line.
class TableReader {
 public:
  TableReader(LineReader lines, std::vector<TableColumn> columns);
  TableReader(const std::string& path, std::vector<TableColumn> columns)
      : TableReader(LineReader(path), std::move(columns)) {}
  TableReader(const TableReader&) = delete;  // the fields point into this object
  TableReader& operator=(const TableReader&) = delete;

  // Moves to the next row. False at the end of the file.
  [[nodiscard]] bool next();

  // A `column` is an index into the constructor's list.
  [[nodiscard]] bool has(size_t column) const { return positions_[column].has_value(); }

  // What the header calls the column; empty without a header. Requires has(column).
  [[nodiscard]] std::string_view heading(size_t column) const;

  // A field of the current row, without quotes or surrounding blanks. Requires has(column).
  [[nodiscard]] std::string_view text(size_t column) const;
  [[nodiscard]] u256 number(size_t column, u256 max = kMaxU256) const;
  [[nodiscard]] u64 exponent(size_t column,
                             Form form = {}) const;  // 2 or more, or such as M66362159
  [[nodiscard]] bool flag(size_t column) const;      // true, false, yes, no, 1 or 0

  // For the file's name, the current line's number, and errors about it.
  [[nodiscard]] const LineReader& lines() const { return lines_; }

 private:
  void find_first_row();
  bool adopt_header();
  void adopt_first_row();
  [[nodiscard]] bool split();
  [[nodiscard]] u256 parse(std::string_view field, size_t column, u256 max) const;
  [[nodiscard]] std::string expected_header() const;

  LineReader lines_;
  std::vector<TableColumn> columns_;
  std::vector<std::optional<size_t>> positions_;  // of each column among the fields
  std::vector<std::string> header_;               // empty if the table has none
  size_t width_ = 0;
  char separator_ = ',';
  std::vector<std::string_view> fields_;  // of the current line, less the empty ones at its end
  bool row_pending_ = false;              // fields_ holds a row that next() has yet to give
};

}  // namespace bydiv
