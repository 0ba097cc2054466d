#include "formats/text/durable_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace bydiv {

OpenFile::OpenFile(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("open");
}

OpenFile::~OpenFile() { ::close(descriptor_); }

void OpenFile::fail(std::string_view action) const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          fmt::format("cannot {} {}", action, path_.string()));
}

size_t OpenFile::size() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0) fail("read");
  return status.st_size;
}

std::string OpenFile::read(size_t offset, size_t count) const {
  std::string text(count, '\0');
  size_t done = 0;
  while (done < count) {
    const ssize_t got = ::pread(descriptor_, &text[done], count - done, offset + done);
    if (got < 0) fail("read");
    if (got == 0) break;
    done += got;
  }
  text.resize(done);
  return text;
}

void OpenFile::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written < 0) fail("write");
    text.remove_prefix(written);
  }
}

void OpenFile::truncate(size_t size) const {
  if (::ftruncate(descriptor_, size) != 0) fail("write");
}

void OpenFile::sync() const {
  // EINVAL: this file system has no such operation, as some lack for folders.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

void sync_folder_of(const std::filesystem::path& file) {
  OpenFile(std::filesystem::absolute(file).parent_path(), O_RDONLY | O_DIRECTORY).sync();
}

void replace_file(const std::filesystem::path& path, const std::filesystem::path& scratch,
                  std::string_view content) {
  const OpenFile file(scratch, O_WRONLY | O_CREAT | O_TRUNC);
  std::error_code ignored;  // a new file has none to keep, and not every file system takes them
  const std::filesystem::file_status old = std::filesystem::status(path, ignored);
  if (exists(old)) std::filesystem::permissions(scratch, old.permissions(), ignored);
  file.write(content);
  file.sync();
  std::filesystem::rename(scratch, path);
  sync_folder_of(path);
}

void append_lines(const std::filesystem::path& path, const std::vector<std::string>& lines) {
  const OpenFile file(path, O_RDWR | O_CREAT | O_APPEND);
  size_t size = file.size();
  const size_t look_back = std::min<size_t>(size, 1 << 16);
  std::string stump = file.read(size - look_back, look_back);
  stump.erase(0, stump.find_last_of("\r\n") + 1);

  std::string text;
  if (std::ranges::any_of(lines,
                          [&](const std::string& line) { return line.starts_with(stump); })) {
    if (!stump.empty()) file.truncate(size -= stump.size());
  } else if (!stump.empty()) {
    text = "\n";
  }
  for (const std::string& line : lines) text.append(line).append("\n");
  try {
    file.write(text);
    file.sync();
  } catch (const std::system_error&) {
    file.truncate(size);
    throw;
  }
  sync_folder_of(path);
}

}  // namespace bydiv
