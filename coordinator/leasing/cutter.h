// Cuts the next unit of a job, leaving out what is searched, called off or leased under another
// job.
#pragma once

#include <optional>

#include "coordinator/leasing/leases.h"

namespace bydiv {

// If it has no lease and is not blocked, the job's pieces have been split or trimmed: call again.
struct CutResult {
  std::optional<Lease> lease = {};  // not yet stored
  bool blocked = false;             // the job has nothing for this device now
  bool took_long = false;           // it has read many rows of the ledger
};

[[nodiscard]] CutResult cut_unit(Transaction& tx, const Job& job, const Session& session);

}  // namespace bydiv
