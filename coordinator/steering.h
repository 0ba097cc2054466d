// What an operator can do to a running fleet. A device learns of it from the answer to its next
// report, or at once if it is waiting for work.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/transaction.h"

namespace bydiv {

struct Steering {
  enum class Action { kPause, kResume, kCancel, kSetPriority };

  Action action = Action::kPause;
  // Without a list, every job that is neither done nor cancelled.
  std::optional<std::vector<i64>> jobs = {};
  int priority = 0;
};

// Returns the jobs that were not already as asked. Throws NotFound if a listed job does not exist.
//
// Pausing or cancelling a job takes back its leases. Resuming one, or setting a priority, takes
// back the leases of all jobs whose turn then comes after a job with work waiting.
std::vector<i64> steer_jobs(Transaction& tx, const Steering& steering);

// The sessions of a worker, or of one device, get no more work. A worker that knows how hands back
// its leases and exits. The leases of a worker of release 0.1 are taken back instead.
struct Drained {
  i64 leaving = 0;  // devices that are online and will leave
  i64 staying = 0;  // those whose worker cannot exit on request
};
// Throws NotFound if no device or worker has that name.
Drained drain_worker(Transaction& tx, const std::string& name);

}  // namespace bydiv
