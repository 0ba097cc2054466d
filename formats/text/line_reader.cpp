#include "formats/text/line_reader.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "formats/text/text.h"

namespace bydiv {

void require_plain_text(std::string_view start, std::string_view name) {
  struct Signature {
    std::string_view bytes;
    std::string_view complaint;
  };
  static constexpr Signature kSignatures[] = {
      {"\xFF\xFE", "is UTF-16 text; save it as UTF-8"},
      {"\xFE\xFF", "is UTF-16 text; save it as UTF-8"},
      {"\xFD\x37zXZ", "is compressed with xz; unpack it, or pipe it through xz -dc"},
      {"\x1F\x8B", "is compressed with gzip; unpack it, or pipe it through gzip -dc"},
      {"BZh", "is compressed with bzip2; unpack it, or pipe it through bzip2 -dc"},
      {"\x28\xB5\x2F\xFD", "is compressed with zstd; unpack it, or pipe it through zstd -dc"},
      {"7z\xBC\xAF", "is a 7z archive; unpack it"},
      {"PK\x03\x04", "is a zip archive or a spreadsheet; unpack it, or save it as CSV"},
  };
  for (const auto& [bytes, complaint] : kSignatures) {
    if (start.starts_with(bytes)) throw InputError(fmt::format("{} {}", name, complaint));
  }
}

void LineReader::Close::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

LineReader::LineReader(const std::string& path, size_t max_line_bytes)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe")),
      max_line_bytes_(max_line_bytes) {
  if (!file_) throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  std::error_code unknown;
  can_reread_ =
      path != "-" && !path.starts_with("/dev/") && std::filesystem::is_regular_file(path, unknown);
  buffer_.resize(4 * max_line_bytes_);
  refill();
  require_plain_text(preview(), name_);
}

bool LineReader::refill() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  const size_t count = std::fread(buffer_.data() + end_, 1, buffer_.size() - end_, file_.get());
  if (std::ferror(file_.get()) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  }
  end_ += count;
  return count > 0;
}

// Consumes the buffer up to the next line end, or all of it.
std::string_view LineReader::take_line() {
  const std::string_view rest = preview();
  const auto stop = std::ranges::find_if(rest, is_line_end);
  inside_long_line_ = stop == rest.end() && std::feof(file_.get()) == 0;
  after_cr_ = stop != rest.end() && *stop == '\r';
  const std::string_view line(rest.begin(), stop);
  begin_ = std::min(end_, begin_ + line.size() + 1);
  return line;
}

std::optional<std::string_view> LineReader::next() {
  while (inside_long_line_) {
    refill();
    take_line();
  }
  // With a whole line of the greatest length in the buffer, no line is ever cut in two.
  if (end_ - begin_ < max_line_bytes_ + 2 && std::feof(file_.get()) == 0) refill();
  if (after_cr_ && begin_ < end_ && buffer_[begin_] == '\n') ++begin_;
  after_cr_ = false;
  if (begin_ == end_) return std::nullopt;

  line_number_ = ++lines_taken_;
  const std::string_view whole = take_line();
  const auto unreadable = [&](const std::string& cause) {
    return UnreadableLine(error(cause), cause);
  };
  if (contains(whole, {"\0", 1})) {
    throw unreadable("a NUL byte: the file is damaged, binary or UTF-16 text");
  }
  if (whole.size() > max_line_bytes_) {
    throw unreadable(fmt::format("the line is longer than {} bytes", max_line_bytes_));
  }
  const std::string_view line = without_byte_order_mark(whole);  // joined files have several
  last_begin_ = line.data() - buffer_.data();
  return line;
}

std::string_view LineReader::from_last_line() const {
  return {buffer_.data() + last_begin_, std::min(end_ - last_begin_, max_line_bytes_ + 1)};
}

void LineReader::take_more(size_t size) {
  while (begin_ < last_begin_ + size) {
    if (after_cr_ && buffer_[begin_] == '\n') ++begin_;
    ++lines_taken_;
    take_line();
  }
}

InputError LineReader::error(std::string_view message) const {
  return error_at(line_number_, message);
}

InputError LineReader::error_at(u64 line, std::string_view message) const {
  return InputError{fmt::format("{}, line {}: {}", name_, line, message)};
}

}  // namespace bydiv
