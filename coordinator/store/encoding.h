// Compact forms of lists, for BLOB columns. The decoders throw std::runtime_error on damaged bytes.
#pragma once

#include <string>
#include <string_view>

#include "common/base/sha256.h"
#include "common/block.h"
#include "common/exponent_set.h"

namespace bydiv {

struct Blob {
  std::string bytes;
};

// Within one exponent, divisors too are stored as gaps.
[[nodiscard]] Blob encode_findings(const Findings& findings);
[[nodiscard]] Findings decode_findings(std::string_view bytes);

// Bytes that differ for any two blocks, to be hashed.
[[nodiscard]] std::string identity_of(const Block& block);

}  // namespace bydiv
