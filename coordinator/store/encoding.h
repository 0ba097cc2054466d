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

// Stores each hit as its distance from the one before: the gap between exponents and, within one
// exponent, the gap between divisors.
[[nodiscard]] Blob encode_findings(const Findings& findings);
[[nodiscard]] Findings decode_findings(std::string_view bytes);

// A block as bytes for a hash. No two different blocks give the same bytes.
[[nodiscard]] std::string identity_of(const Block& block);

}  // namespace bydiv
