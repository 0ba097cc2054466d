// A private folder for files that must not outlive the process, even if it is killed.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "formats/text/durable_file.h"

namespace bydiv {

// The folder goes with this object. If the process dies first, the same user's next ScratchFolder
// with that parent and prefix removes it. A lock inside tells a live folder from an abandoned one.
class ScratchFolder {
 public:
  // Its name is the prefix and six random characters. Throws std::system_error.
  ScratchFolder(const std::filesystem::path& parent, std::string_view prefix);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
  std::optional<OpenFile> lock_;
};

}  // namespace bydiv
