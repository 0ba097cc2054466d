// The status page's map of how deep each range of exponents is covered.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class GetDepthMapRequest;
class GetDepthMapResponse;
}  // namespace v1

// Sums the ledger of one form of number into columns of exponents. Throws InputError.
void map_depth(Connection& db, const v1::GetDepthMapRequest& request, v1::GetDepthMapResponse& map);

}  // namespace bydiv
