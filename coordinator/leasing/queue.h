// All jobs taken together: how many wait, and when the last will be done. It only reads.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/jobs/jobs.h"

namespace bydiv {

// The message Queue of proto/bydiv/v1/operator.proto explains each field.
struct QueueStatus {
  i64 active = 0;
  i64 paused = 0;
  i64 stalled = 0;
  i64 finished = 0;
  Amount left;
  double speed = 0;
  std::optional<Seconds> time_left;
};

[[nodiscard]] QueueStatus queue_status(Connection& db, Seconds now);

// The first `limit` each of the active, the paused and the stalled jobs, in the order of their
// turns.
[[nodiscard]] std::vector<i64> queued_jobs(Connection& db, i64 limit);

}  // namespace bydiv
