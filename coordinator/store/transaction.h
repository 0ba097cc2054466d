// What each step of the scheduler works with. All of the scheduler's state is in the database, so a
// step that fails, or a process that dies, leaves nothing half done.
#pragma once

#include <optional>
#include <random>
#include <string>

#include "coordinator/store/settings.h"
#include "coordinator/store/sql.h"

namespace bydiv {

// Unpredictable, unless seeded. Not thread-safe.
class Random {
 public:
  explicit Random(std::optional<u64> seed);

  // From 1 to 2^63 - 1: an id that no earlier run, and no copy of the database, has used.
  [[nodiscard]] i64 token();
  // From 0 up to 1.
  [[nodiscard]] double fraction();

 private:
  u64 next();

  std::optional<std::mt19937_64> seeded_;
};

struct Transaction {
  Connection& db;
  Seconds now;
  const Settings& settings;
  Random& random;
  bool every_job = true;  // if false, only jobs in the temporary table own_job are worked on

  // Set these to wake, after the commit, the calls that wait for work or for news of a job.
  bool work_changed = false;
  bool jobs_have_news = false;
};

}  // namespace bydiv
