// Conversions for proofs, as in convert.h.
#pragma once

#include "common/proof.h"

namespace bydiv {
namespace v1 {
class Proof;
}

void to_proto(const Proof& proof, v1::Proof* out);
[[nodiscard]] Proof from_proto(const v1::Proof& message);

}  // namespace bydiv
