// What follows when a lease closes.
#pragma once

#include "coordinator/leasing/leases.h"

namespace bydiv {

// For each lease: counts a finished unit towards its device's record and queues its audit, or
// settles a finished audit, or queues an unfinished audit again. Then updates the job's state.
void review_closed(Transaction& tx, const ClosedLeases& closed);

// Takes back the leases whose ids the query selects, and reviews them.
template <class... Values>
void close_leases(Transaction& tx, std::string_view sql, const Values&... values) {
  review_closed(tx, close_all(tx, find_leases(tx.db, sql, values...)));
}

}  // namespace bydiv
