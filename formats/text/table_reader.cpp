#include "formats/text/table_reader.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "common/math/numbers.h"
#include "formats/text/number_names.h"
#include "formats/text/row.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

constexpr size_t kMaxTitleLines = 100;

// A spreadsheet's error values start with # too, and stand where a number was lost.
bool is_table_comment(std::string_view line) {
  static constexpr std::string_view kErrorValues[] = {"#REF!",  "#N/A",  "#VALUE!", "#DIV/0!",
                                                      "#NAME?", "#NUM!", "#NULL!"};
  line = trim(line);
  if (line.starts_with("//") || line.starts_with("```")) return true;
  if (line.starts_with("sep=") && line.size() <= 5) return true;  // a hint for Excel
  return line.starts_with('#') &&
         std::ranges::none_of(kErrorValues, [&](auto value) { return line.starts_with(value); });
}

// Whether a line is surely a title: it has two words, and no field that starts like a number. A
// damaged row, such as "1000O3", "about 100003" or "n/a", fails this test.
bool looks_like_title(const std::vector<std::string_view>& fields) {
  int words = 0;
  for (const std::string_view field : fields) {
    if (!field.empty() && absl::ascii_isdigit(without_m_prefix(field).front())) return false;
    for (size_t i = 0; i + 1 < field.size(); ++i) {
      const bool word_starts = i == 0 || absl::ascii_isblank(field[i - 1]);
      if (word_starts && absl::ascii_isalpha(field[i]) && absl::ascii_isalpha(field[i + 1]))
        ++words;
    }
  }
  return words >= 2;
}

// Data frames write a whole number as 100003.0. From 16 digits on it may have been rounded.
std::string_view without_point_zero(std::string_view field) {
  constexpr size_t kExactDigits = 15;
  if (!field.ends_with(".0")) return field;
  const std::string_view whole = field.substr(0, field.size() - 2);
  return all_digits(whole) && whole.size() <= kExactDigits ? whole : field;
}

}  // namespace

TableReader::TableReader(LineReader lines, std::vector<TableColumn> columns)
    : lines_(std::move(lines)), columns_(std::move(columns)), positions_(columns_.size()) {
  find_first_row();
}

// Above a header, anything but a row is a title. Without a header nothing marks where the table
// starts, so a line is passed over only if it cannot be a damaged row, and never silently.
void TableReader::find_first_row() {
  struct Preamble {
    u64 line;
    std::string text;
    bool is_title;
  };
  std::vector<Preamble> above;
  while (const auto line = lines_.next()) {
    if (is_table_comment(*line)) continue;
    separator_ = choose_separator(lines_.from_last_line());
    const bool well_formed = split();
    if (well_formed && fields_.empty()) continue;
    if (well_formed && adopt_header()) return;
    if (well_formed && looks_numeric(fields_.front())) {
      row_pending_ = true;
      break;
    }
    const bool is_title = well_formed && looks_like_title(fields_);
    // Columns that are aligned with blanks, as bydiv prints them, need a header: 100 003 is no row.
    separator_ = ' ';
    if (contains(*line, "  ") && !contains(*line, "\"") && split() && adopt_header()) return;
    above.push_back({lines_.line_number(), excerpt(*line), is_title});
    if (above.size() > kMaxTitleLines) break;
  }
  for (const auto& [line, text, is_title] : above) {
    if (!is_title || !row_pending_) {
      throw lines_.error_at(
          line, fmt::format("'{}' is neither a row of numbers nor a header like '{}'; if it is a "
                            "title, start it with '# '",
                            text, expected_header()));
    }
    spdlog::warn("{}, line {}: taking '{}' for a title", lines_.name(), line, text);
  }
  adopt_first_row();
}

bool TableReader::adopt_header() {
  std::vector<std::optional<size_t>> found(columns_.size());
  std::optional<std::string_view> named_twice;
  for (size_t column = 0; column < columns_.size(); ++column) {
    // An earlier name wins over a later one: "exponent" over "p".
    for (const std::string_view name : columns_[column].names) {
      const auto is_name = [&](auto field) { return is_heading_for(field, name); };
      const auto field = std::ranges::find_if(fields_, is_name);
      if (field == fields_.end()) continue;
      if (std::ranges::count_if(fields_, is_name) > 1) named_twice = name;
      found[column] = field - fields_.begin();
      break;
    }
    if (columns_[column].required && !found[column]) return false;
  }
  if (named_twice) throw lines_.error(fmt::format("two columns are named '{}'", *named_twice));
  positions_ = std::move(found);
  header_.assign(fields_.begin(), fields_.end());
  width_ = header_.size();
  return true;
}

void TableReader::adopt_first_row() {
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (columns_[column].required) positions_[column] = width_++;
  }
}

std::string TableReader::expected_header() const {
  std::string header;
  for (const TableColumn& column : columns_) {
    if (column.required) header.append(header.empty() ? "" : ",").append(column.names.front());
  }
  return header;
}

// Splits the row that starts on the last line, and takes the further lines of any quoted field.
// False, with no further line taken, if its quotes are wrong.
bool TableReader::split() {
  const std::string_view text = lines_.from_last_line();
  const std::optional<size_t> size = split_row(text, separator_, fields_);
  if (!size || *size > LineReader::kMaxLineBytes || contains(text.substr(0, *size), {"\0", 1})) {
    return false;
  }
  lines_.take_more(*size);
  return true;
}

bool TableReader::next() {
  while (!row_pending_) {
    const auto line = lines_.next();
    if (!line) return false;
    if (is_table_comment(*line)) continue;
    if (!split()) throw lines_.error("a quote is never closed, or is followed by more text");
    // Joined files repeat their header.
    row_pending_ = !fields_.empty() && !std::ranges::equal(fields_, header_, equals_ignoring_case);
  }
  row_pending_ = false;
  if (fields_.size() > width_) {
    throw lines_.error(fmt::format(
        "{} fields where {} {}; numbers must have no thousands separators", fields_.size(),
        header_.empty() ? "a table without a header like '" + expected_header() + "' has"
                        : "the header has",
        width_));
  }
  return true;
}

std::string_view TableReader::heading(size_t column) const {
  return header_.empty() ? std::string_view() : header_[positions_[column].value()];
}

std::string_view TableReader::text(size_t column) const {
  const size_t position = positions_[column].value();
  return position < fields_.size() ? without_point_zero(fields_[position]) : std::string_view();
}

u256 TableReader::parse(std::string_view field, size_t column, u256 max) const {
  const std::string_view name = columns_[column].names.front();
  if (field.empty()) throw lines_.error(fmt::format("the {} is missing", name));
  try {
    return parse_number(field, name, max);
  } catch (const InputError& fault) {
    throw lines_.error(fault.what());
  }
}

u256 TableReader::number(size_t column, u256 max) const { return parse(text(column), column, max); }

u64 TableReader::exponent(size_t column, Form form) const {
  const auto [named, index] = split_number_name(text(column));
  if (named && named != form.family()) {
    throw lines_.error(
        fmt::format("'{}' is not of the {} form", excerpt(text(column)), form.word()));
  }
  const auto value = static_cast<u64>(parse(index, column, kMaxU64));
  if (value < 2) throw lines_.error(fmt::format("exponent {} is below 2", value));
  return value;
}

bool TableReader::flag(size_t column) const {
  const std::string_view field = text(column);
  const auto is = [&](std::string_view word) { return equals_ignoring_case(field, word); };
  if (is("true") || is("yes") || is("1")) return true;
  if (is("false") || is("no") || is("0")) return false;
  throw lines_.error(fmt::format("{} '{}' is neither true nor false",
                                 columns_[column].names.front(), excerpt(field)));
}

}  // namespace bydiv
