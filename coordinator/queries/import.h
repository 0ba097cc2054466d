// Results of other programs: factors, which are verified, and ranges, which are taken on trust.
#pragma once

#include "coordinator/scheduler.h"

namespace bydiv {
namespace v1 {
class ImportRequest;
class ImportResponse;
}  // namespace v1

// Stores all of the request or, if any factor is false, none: that is an InputError. A range is
// left out if a known factor contradicts it, and withdrawn if it is on record and a new factor
// does.
void import_results(Scheduler& scheduler, const v1::ImportRequest& request,
                    v1::ImportResponse& response);

}  // namespace bydiv
