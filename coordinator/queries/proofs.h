// Makes proofs from the witnesses that units have kept.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class ListProofsRequest;
class ListProofsResponse;
}  // namespace v1

// A result with enough witnesses gets a proof of its own. The others share one with their
// neighbours, or, if they are short enough to be searched again, get a proof without witnesses.
void list_proofs(Connection& db, const v1::ListProofsRequest& request,
                 v1::ListProofsResponse& page);

}  // namespace bydiv
