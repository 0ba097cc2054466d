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

LineReader::LineReader(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe")) {
  if (!file_) throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  std::error_code unknown;
  can_reread_ =
      path != "-" && !path.starts_with("/dev/") && std::filesystem::is_regular_file(path, unknown);
  buffer_.resize(4 * kMaxLineBytes);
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

std::optional<std::string_view> LineReader::next() {
  // With a whole line of the greatest length in the buffer, no line is ever cut in two.
  if (end_ - begin_ < kMaxLineBytes + 2 && std::feof(file_.get()) == 0) refill();
  if (after_cr_ && begin_ < end_ && buffer_[begin_] == '\n') ++begin_;
  if (begin_ == end_) return std::nullopt;

  ++line_number_;
  const std::string_view rest = preview();
  const auto stop =
      std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r' || c == '\0'; });
  std::string_view line(rest.begin(), stop);
  const char ending = stop == rest.end() ? '\n' : *stop;
  if (line.size() > kMaxLineBytes) {
    throw error(fmt::format("the line is longer than {} bytes", kMaxLineBytes));
  }
  if (ending == '\0') throw error("a NUL byte: the file is damaged, binary or UTF-16 text");
  after_cr_ = ending == '\r';
  begin_ = std::min(end_, begin_ + line.size() + 1);
  // Joined files have a mark on later lines too.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

InputError LineReader::error(std::string_view message) const {
  return error_at(line_number_, message);
}

InputError LineReader::error_at(u64 line, std::string_view message) const {
  return InputError{fmt::format("{}, line {}: {}", name_, line, message)};
}

}  // namespace bydiv
