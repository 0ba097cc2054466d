#include "cli/output/output.h"

#include <fmt/format.h>

#include <cmath>
#include <system_error>
#include <utility>

#include "cli/output/logging.h"
#include "common/math/numbers.h"
#include "formats/text/escape.h"

namespace bydiv {

class Output::Writer {
 public:
  explicit Writer(std::FILE* stream) : stream_(stream) {}
  virtual ~Writer() = default;

  virtual void begin_table(std::string_view name, std::vector<std::string> columns,
                           std::string when_empty) = 0;
  virtual void row(const std::vector<Cell>& cells) = 0;
  virtual void end_table() {}
  virtual void field(std::string_view /*name*/, const Cell& /*value*/) {}
  virtual void finish() {}

 protected:
  void put(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) flush_output(stream_);
  }

 private:
  std::FILE* stream_;
};

namespace {

class TextWriter final : public Output::Writer {
 public:
  using Writer::Writer;

  void begin_table(std::string_view /*name*/, std::vector<std::string> columns,
                   std::string when_empty) override {
    if (std::exchange(started_, true)) put("\n");
    when_empty_ = std::move(when_empty);
    rows_ = 0;
    layout_.assign(columns.size(), {});
    hold(std::move(columns));
  }

  void row(const std::vector<Cell>& cells) override {
    std::vector<std::string> line;
    for (size_t i = 0; i < cells.size(); ++i) {
      line.push_back(words(cells[i]));
      layout_[i].right |=
          cells[i].kind == Cell::Kind::kNumber || cells[i].kind == Cell::Kind::kWide;
    }
    hold(std::move(line));
    if (++rows_ % kRowsAlignedTogether == 0) print_held();
  }

  void end_table() override {
    if (rows_ == 0 && !when_empty_.empty()) {
      held_.clear();
      put(when_empty_ + '\n');
    }
    print_held();
  }

  void field(std::string_view name, const Cell& value) override {
    started_ = true;
    put(fmt::format("{}: {}\n", name, words(value)));
  }

 private:
  static constexpr size_t kRowsAlignedTogether = 1000;  // later rows can only widen a column

  struct Column {
    size_t width = 0;
    bool right = false;
  };

  static std::string words(const Cell& cell) {
    if (!cell.shown.empty()) return terminal_text(cell.shown);
    return cell.kind == Cell::Kind::kNull ? "-" : terminal_text(cell.text);
  }

  void hold(std::vector<std::string> line) {
    for (size_t i = 0; i < line.size(); ++i) {
      layout_[i].width = std::max(layout_[i].width, line[i].size());
    }
    held_.push_back(std::move(line));
  }

  void print_held() {
    for (const std::vector<std::string>& cells : held_) {
      std::string line;
      for (size_t i = 0; i < cells.size(); ++i) {
        line += layout_[i].right ? fmt::format("{:>{}}  ", cells[i], layout_[i].width)
                                 : fmt::format("{:<{}}  ", cells[i], layout_[i].width);
      }
      line.erase(line.find_last_not_of(' ') + 1);
      put(line + '\n');
    }
    held_.clear();
  }

  bool started_ = false;
  std::string when_empty_;
  size_t rows_ = 0;
  std::vector<Column> layout_;
  std::vector<std::vector<std::string>> held_;
};

class CsvWriter final : public Output::Writer {
 public:
  using Writer::Writer;

  void begin_table(std::string_view /*name*/, std::vector<std::string> columns,
                   std::string /*when_empty*/) override {
    ++tables_;
    row({columns.begin(), columns.end()});
  }

  void row(const std::vector<Cell>& cells) override {
    if (tables_ > 1) return;
    std::string line;
    for (const Cell& cell : cells) {
      line += cell.kind == Cell::Kind::kText ? csv_text(cell.text) : cell.text;
      line += ',';
    }
    line.back() = '\n';
    put(line);
  }

 private:
  int tables_ = 0;
};

class JsonWriter final : public Output::Writer {
 public:
  using Writer::Writer;

  void begin_table(std::string_view name, std::vector<std::string> columns,
                   std::string /*when_empty*/) override {
    begin_member(name);
    put("[");
    keys_ = std::move(columns);
    for (std::string& key : keys_) key = json_text(key) + ": ";
    has_rows_ = false;
  }

  void row(const std::vector<Cell>& cells) override {
    std::string line = std::exchange(has_rows_, true) ? ",\n    {" : "\n    {";
    for (size_t i = 0; i < cells.size(); ++i) {
      if (i > 0) line += ", ";
      line += keys_[i];
      line += literal(cells[i]);
    }
    put(line + '}');
  }

  void end_table() override { put(has_rows_ ? "\n  ]" : "]"); }

  void field(std::string_view name, const Cell& value) override {
    begin_member(name);
    put(literal(value));
  }

  void finish() override { put(has_members_ ? "\n}\n" : "{}\n"); }

 private:
  static std::string literal(const Cell& cell) {
    if (cell.kind == Cell::Kind::kNull) return "null";
    if (cell.kind == Cell::Kind::kText) return json_text(cell.text);
    return cell.kind == Cell::Kind::kWide ? '"' + cell.text + '"' : cell.text;
  }

  void begin_member(std::string_view name) {
    put(std::exchange(has_members_, true) ? ",\n  " : "{\n  ");
    put(json_text(name) + ": ");
  }

  bool has_members_ = false;
  bool has_rows_ = false;
  std::vector<std::string> keys_;
};

std::unique_ptr<Output::Writer> make_output_writer(Format format, std::FILE* stream) {
  if (format == Format::kCsv) return std::make_unique<CsvWriter>(stream);
  if (format == Format::kJson) return std::make_unique<JsonWriter>(stream);
  return std::make_unique<TextWriter>(stream);
}

}  // namespace

Option format_option() {
  return {.name = "--format",
          .help = "How data is printed",
          .fallback = "text",
          .choices = {"text", "csv", "json"}};
}

Format read_format(const Arguments& arguments) {
  const std::string& name = arguments.text("--format");
  return name == "csv" ? Format::kCsv : name == "json" ? Format::kJson : Format::kText;
}

Cell::Cell(double value) {
  if (!std::isfinite(value)) return;
  kind = Kind::kNumber;
  text = fmt::to_string(value);
  shown = std::abs(value) >= 1000 && std::abs(value) < 1e9 ? fmt::format("{:.0f}", value)
                                                           : fmt::format("{:.4g}", value);
}

Cell Cell::wide(u256 value) {
  Cell cell(to_decimal(value));
  cell.kind = Kind::kWide;
  return cell;
}

Cell Cell::shown_as(std::string words) const {
  Cell cell = *this;
  cell.shown = std::move(words);
  return cell;
}

Output::Output(Format format, std::FILE* stream)
    : stream_(stream), writer_(make_output_writer(format, stream)) {
  show_status_line("");  // on a terminal, the first row would start on the progress bar's line
}

Output::~Output() = default;

void Output::table(std::string_view name, std::vector<std::string> columns,
                   std::string when_empty) {
  end_table();
  columns_ = columns.size();
  writer_->begin_table(name, std::move(columns), std::move(when_empty));
}

void Output::row(const std::vector<Cell>& cells) {
  if (cells.empty() || cells.size() != columns_) {
    throw std::logic_error("a row does not fit its table");
  }
  writer_->row(cells);
}

void Output::field(std::string_view name, const Cell& value) {
  end_table();
  writer_->field(name, value);
}

void Output::finish() {
  end_table();
  writer_->finish();
  flush_output(stream_);
}

void Output::end_table() {
  if (std::exchange(columns_, 0) != 0) writer_->end_table();
}

void print_record(Format format, const std::vector<std::pair<std::string, Cell>>& fields) {
  Output output(format);
  std::vector<std::string> names;
  std::vector<Cell> values;
  for (const auto& [name, value] : fields) {
    output.field(name, value);
    names.push_back(name);
    values.push_back(value);
  }
  if (format == Format::kCsv) {
    output.table("", std::move(names));
    output.row(values);
  }
  output.finish();
}

void flush_output(std::FILE* stream) {
  if (std::fflush(stream) != 0 || std::ferror(stream) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

Cell expectation_cell(double mean) {
  return Cell(mean).shown_as(mean < 1 ? fmt::format("{:.2g}", mean) : fmt::format("{:.1f}", mean));
}

}  // namespace bydiv
