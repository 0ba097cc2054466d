// A job's factors, a page at a time. They are checked as checked_factors_in() says.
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

// As job_factors(), for one of the job's exponents.
[[nodiscard]] std::vector<Hit> job_factors_of(Connection& db, const Job& job, u64 exponent);

// How many exponents skip_factored, or a campaign, leaves out of the part of the job that starts at
// `first`. A part starts with each page of job_factors() whose `after` has the divisor 0.
[[nodiscard]] u64 count_skipped(Connection& db, const Job& job, u64 first);

struct FactorNews {
  std::vector<Hit> factors;  // ascending
  i64 last_batch = 0;        // pass it as `after_batch`
  bool more = false;
};

// The factors that the job has added in later batches. A factor is left out if a smaller one
// has already called it off.
[[nodiscard]] FactorNews job_factor_news(Connection& db, const Job& job, i64 after_batch);

}  // namespace bydiv
