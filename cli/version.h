#pragma once

#include <string>

namespace bydiv {

// What `bydiv --version` prints.
[[nodiscard]] std::string version_text();

}  // namespace bydiv
