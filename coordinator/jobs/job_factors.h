// A job's factors, a page at a time.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/jobs/jobs.h"

namespace bydiv {

struct FactorPage {
  std::vector<Hit> factors;  // ascending; may be empty even if more follow
  std::optional<Hit> next;   // pass it as `after`; nothing on the last page
};

// Every known factor in the job's block, up to where last_wanted() ends its exponent. For a
// campaign, only those that were not known when it began.
[[nodiscard]] FactorPage job_factors(Connection& db, const Job& job, const Hit& after,
                                     size_t limit);

struct FactorNews {
  std::vector<Hit> factors;  // ascending
  i64 last_batch = 0;        // pass it as `after_batch`
  bool more = false;
};

// The factors that the job has added in later batches. A factor is left out if a smaller one
// has already called it off.
[[nodiscard]] FactorNews job_factor_news(Connection& db, const Job& job, i64 after_batch);

}  // namespace bydiv
