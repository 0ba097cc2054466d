#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class GetDepthMapRequest;
class GetDepthMapResponse;
}  // namespace v1

// The ledger of prime exponents or, while that is empty, of composite ones, summed into columns.
void map_depth(Connection& db, const v1::GetDepthMapRequest& request, v1::GetDepthMapResponse& map);

}  // namespace bydiv
