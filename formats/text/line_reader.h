#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/errors.h"
#include "common/math/integers.h"

namespace bydiv {

// Throws InputError if `start`, the first bytes of the file `name`, shows it to be compressed,
// UTF-16 or a spreadsheet's own format.
void require_plain_text(std::string_view start, std::string_view name);

// A line that is too long or holds a NUL byte. The lines after it can still be read.
class UnreadableLine : public InputError {
 public:
  UnreadableLine(const InputError& with_place, std::string cause)
      : InputError(with_place), cause_(std::move(cause)) {}

  // The message without the file and the line.
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  std::string cause_;
};

// Streams the lines of a text file in constant memory. Lines end in LF, CRLF or CR, and byte-order
// marks are dropped. Every fault is an InputError that names the file.
class LineReader {
 public:
  static constexpr size_t kMaxLineBytes = 64 << 10;

  // "-" is standard input.
  explicit LineReader(const std::string& path, size_t max_line_bytes = kMaxLineBytes);

  // The next line without its end, valid until the next call. Nothing at the end of the file.
  // Throws UnreadableLine.
  [[nodiscard]] std::optional<std::string_view> next();

  // The last line and what follows it in the file: a byte more than the longest line, or all that
  // is left. With take_more(), this lets a caller read a record that spans several lines.
  [[nodiscard]] std::string_view from_last_line() const;
  // Passes over the lines that start within the first `size` bytes of from_last_line().
  // line_number() goes on naming the first of them.
  void take_more(size_t size);

  // What is left of the first block of the file, for telling formats apart before reading.
  [[nodiscard]] std::string_view preview() const {
    return {buffer_.data() + begin_, end_ - begin_};
  }

  // Whether opening the same path again gives the same lines, which a pipe does not.
  [[nodiscard]] bool can_reread() const { return can_reread_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] u64 line_number() const { return line_number_; }  // of the last line read, from 1

  // "FILE, line N: message", for the last line read or for `line`.
  [[nodiscard]] InputError error(std::string_view message) const;
  [[nodiscard]] InputError error_at(u64 line, std::string_view message) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };

  bool refill();
  std::string_view take_line();

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  size_t max_line_bytes_;
  bool can_reread_ = false;
  std::vector<char> buffer_;
  size_t begin_ = 0;  // buffer_[begin_, end_) is unread
  size_t end_ = 0;
  size_t last_begin_ = 0;  // where the last line starts
  bool after_cr_ = false;
  bool inside_long_line_ = false;  // the buffer ended before the last line did
  u64 line_number_ = 0;
  u64 lines_taken_ = 0;
};

}  // namespace bydiv
