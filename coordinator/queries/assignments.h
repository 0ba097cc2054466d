// The lines of GIMPS work files. Each has a job, and keeps what its result must repeat.
#pragma once

#include "coordinator/scheduler.h"

namespace bydiv {
namespace v1 {
class ListAssignmentsRequest;
class ListAssignmentsResponse;
class SubmitAssignmentsRequest;
class SubmitAssignmentsResponse;
}  // namespace v1

void enter_assignments(Scheduler& scheduler, const v1::SubmitAssignmentsRequest& request,
                       v1::SubmitAssignmentsResponse& response);

void list_assignments(Connection& db, const v1::ListAssignmentsRequest& request,
                      v1::ListAssignmentsResponse& page);

}  // namespace bydiv
