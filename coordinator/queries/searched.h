// Results for work that had no work line, from the ledger and the factors.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class ListSearchedRequest;
class ListSearchedResponse;
}  // namespace v1

void list_searched(Connection& db, const v1::ListSearchedRequest& request,
                   v1::ListSearchedResponse& page);

}  // namespace bydiv
