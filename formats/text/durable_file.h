// Changes to small files that a power cut leaves either made or not made.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace bydiv {

// Owns a file descriptor. The operations throw std::system_error, naming the file.
class OpenFile {
 public:
  OpenFile(std::filesystem::path path, int flags);  // as open(2)
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] size_t size() const;
  [[nodiscard]] std::string read(size_t offset, size_t count) const;
  void write(std::string_view text) const;
  void truncate(size_t size) const;
  void sync() const;

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

// Syncs the folder, so that the creation, renaming or removal of `file` survives a power cut.
void sync_folder_of(const std::filesystem::path& file);

// Replaces the file whole, by way of `scratch` in the same folder. Its permissions stay.
void replace_file(const std::filesystem::path& path, const std::filesystem::path& scratch,
                  std::string_view content);

// Appends whole lines or, if the disk is full, none. Where an earlier try at one of these lines was
// cut short, the unfinished text is removed; any other unfinished last line is ended.
void append_lines(const std::filesystem::path& path, const std::vector<std::string>& lines);

}  // namespace bydiv
