#pragma once

#include <span>
#include <string_view>

namespace bydiv {

struct PageFile {
  std::string_view name;
  std::string_view content;
};

// The files of coordinator/web/page/, as they were at build time.
[[nodiscard]] std::span<const PageFile> page_files();

}  // namespace bydiv
