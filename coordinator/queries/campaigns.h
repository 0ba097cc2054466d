// What a campaign has left and what it has found: the survivors, and the factors of each bit level.
#pragma once

#include "coordinator/store/sql.h"

namespace bydiv {
namespace v1 {
class ListLevelsRequest;
class ListLevelsResponse;
class ListSurvivorsRequest;
class ListSurvivorsResponse;
}  // namespace v1

// Each gives one page, in bounded time and memory however large the database is.
void list_survivors(Connection& db, const v1::ListSurvivorsRequest& request,
                    v1::ListSurvivorsResponse& page);
void list_levels(Connection& db, const v1::ListLevelsRequest& request,
                 v1::ListLevelsResponse& page);

}  // namespace bydiv
