// The answers of ListEvents and GetFleetReport.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class GetFleetReportRequest;
class GetFleetReportResponse;
class ListEventsRequest;
class ListEventsResponse;
}  // namespace v1

void list_events(Connection& db, const v1::ListEventsRequest& request,
                 v1::ListEventsResponse& page);

void report_fleet(Connection& db, Seconds now, const v1::GetFleetReportRequest& request,
                  v1::GetFleetReportResponse& report);

}  // namespace bydiv
