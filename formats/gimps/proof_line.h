// One line of a proof file. docs/proofs.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "common/proof.h"

namespace bydiv {

// Long, because a proof may list millions of exponents, at a few bytes each.
inline constexpr size_t kMaxProofLineBytes = 32 << 20;

// "linear", "lattice" or "short".
[[nodiscard]] std::string_view kind_word(Proof::Kind kind);

// Strict JSON, without a line end.
[[nodiscard]] std::string format_proof(const Proof& proof);

// Throws InputError, which names neither file nor line, for a line that is not a proof of a known
// version and kind. Whether the proof holds is for check_proof().
[[nodiscard]] Proof parse_proof(std::string_view text);

}  // namespace bydiv
