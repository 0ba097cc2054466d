// What this program was built from, and how. cmake/Version.cmake generates the definitions.
#pragma once

#include <string_view>

namespace bydiv {

// Such as "bydiv 0.1.0 (commit 1a2b3c4d5e6f, GPU code for sm_75 sm_80 sm_90 compute_90)".
[[nodiscard]] std::string_view version_line();

// The compilers, and their flags that bear on speed.
[[nodiscard]] std::string_view build_flags();

}  // namespace bydiv
