// Hashing, for tokens, fingerprints and seals.
#pragma once

#include <string>
#include <string_view>

namespace bydiv {

// SHA-256, as 64 lower-case hex digits.
[[nodiscard]] std::string sha256_hex(std::string_view bytes);

}  // namespace bydiv
