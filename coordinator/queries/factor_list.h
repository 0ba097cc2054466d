// Known factors, with who found them and when.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class GetOverviewResponse;
class ListFactorsRequest;
class ListFactorsResponse;
}  // namespace v1

// One page, in bounded time however few factors pass the filters.
void list_factors(Connection& db, const v1::ListFactorsRequest& request,
                  v1::ListFactorsResponse& page);

// Adds the count of factors, and a few of the newest.
void summarize_factors(Connection& db, v1::GetOverviewResponse& overview);

}  // namespace bydiv
