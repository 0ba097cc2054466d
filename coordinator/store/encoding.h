// Compact forms of lists, for BLOB columns. The decoders throw std::runtime_error on damaged bytes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/block.h"

namespace bydiv {

struct Blob {
  std::string bytes;
};

// Strictly ascending numbers, as the varints of their gaps: a byte or two each for a list of
// primes.
[[nodiscard]] Blob encode_list(std::span<const u64> ascending);
[[nodiscard]] std::vector<u64> decode_list(std::string_view bytes);

// Within one exponent, divisors too are stored as gaps.
[[nodiscard]] Blob encode_findings(const Findings& findings);
[[nodiscard]] Findings decode_findings(std::string_view bytes);

// SHA-256, as 64 lower-case hex digits.
[[nodiscard]] std::string sha256_hex(std::string_view bytes);

// Bytes that differ for any two blocks, to be hashed.
[[nodiscard]] std::string identity_of(const Block& block);

}  // namespace bydiv
