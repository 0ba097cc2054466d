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

// Streams the lines of a text file in constant memory. Lines end in LF, CRLF or CR, and byte-order
// marks are dropped. Every fault is an InputError that names the file.
class LineReader {
 public:
  static constexpr size_t kMaxLineBytes = 64 << 10;

  // "-" is standard input.
  explicit LineReader(const std::string& path);

  // The next line without its end, valid until the next call. Nothing at the end of the file.
  [[nodiscard]] std::optional<std::string_view> next();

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

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  bool can_reread_ = false;
  std::vector<char> buffer_;
  size_t begin_ = 0;  // buffer_[begin_, end_) is unread
  size_t end_ = 0;
  bool after_cr_ = false;
  u64 line_number_ = 0;
};

}  // namespace bydiv
