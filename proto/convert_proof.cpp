#include "proto/convert_proof.h"

#include "common/base/errors.h"
#include "proto/bydiv/v1/export.pb.h"
#include "proto/convert.h"

namespace bydiv {

void to_proto(const Proof& proof, v1::Proof* out) {
  out->set_kind(static_cast<v1::Proof::Kind>(proof.kind));
  out->set_level(proof.level);
  for (const Proof::Part& part : proof.parts) {
    v1::Proof::Part& sent = *out->add_parts();
    to_proto(part.block, sent.mutable_block());
    to_proto(part.hits, sent.mutable_hits());
  }
}

Proof from_proto(const v1::Proof& message) {
  if (!v1::Proof::Kind_IsValid(message.kind())) throw InputError("unknown kind of proof");
  Proof proof{static_cast<Proof::Kind>(message.kind()), checked_witness_bits(message.level()), {}};
  for (const v1::Proof::Part& part : message.parts()) {
    proof.parts.push_back({from_proto(part.block()), from_proto(part.hits())});
  }
  return proof;
}

}  // namespace bydiv
