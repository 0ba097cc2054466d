// What the status page shows, apart from its map.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class GetExponentRequest;
class GetExponentResponse;
class GetOverviewResponse;
class GetThroughputResponse;
}  // namespace v1

// Fills in all but the storage error, which is not in the database.
void make_overview(Connection& db, Seconds now, v1::GetOverviewResponse& overview);

void chart_throughput(Connection& db, Seconds now, u32 seconds, v1::GetThroughputResponse& chart);

void look_up_exponent(Connection& db, Seconds now, const v1::GetExponentRequest& request,
                      v1::GetExponentResponse& answer);

}  // namespace bydiv
