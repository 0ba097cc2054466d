// Results of other programs: factors, which are verified, and ranges, which are taken on trust.
#pragma once

#include "coordinator/store/store.h"

namespace bydiv {
namespace v1 {
class ImportRequest;
class ImportResponse;
}  // namespace v1

// Stores all of the request or, if any factor is false, none: that is an InputError. A range is
// left out if a known factor contradicts it.
void import_results(Store& store, Seconds now, const v1::ImportRequest& request,
                    v1::ImportResponse& response);

}  // namespace bydiv
