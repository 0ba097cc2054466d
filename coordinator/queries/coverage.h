// How deep each exponent has been searched, and what is missing.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class ListCoverageRequest;
class ListCoverageResponse;
}  // namespace v1

// One page, in bounded time and memory however large the ledger is.
void list_coverage(Connection& db, const v1::ListCoverageRequest& request,
                   v1::ListCoverageResponse& page);

// For a client that would read only the low 128 bits of each number.
void cut_to_128_bits(v1::ListCoverageResponse& page);

}  // namespace bydiv
