// The stored lines of work files, and the results that their jobs give them.
#pragma once

#include <optional>
#include <vector>

#include "common/gimps/assignment.h"
#include "coordinator/jobs/jobs.h"

namespace bydiv {

struct StoredAssignment {
  i64 number = 0;
  Assignment work;
  i64 job = 0;  // the one that it was last given
  std::optional<i64> earlier_job;
};

// Throws NotFound.
[[nodiscard]] StoredAssignment load_assignment(Connection& db, i64 number);
[[nodiscard]] std::optional<StoredAssignment> find_assignment(Connection& db,
                                                              const Assignment& work);

// Gives the line this job, and returns its number. If an earlier job has finished the line, that
// job is remembered, so that its result is not lost.
i64 record_assignment(Connection& db, const Assignment& work, i64 job);

// What a job has found for one of its lines.
struct LineAnswer {
  std::vector<u256> factors;  // ascending
  bool range_complete = false;
  int bit_hi = 0;  // less than the line's, if a factor has ended it with an earlier level
};
[[nodiscard]] LineAnswer answer_for(Connection& db, const Job& job, const Assignment& work);

// Of the line's finished jobs, the one that searched most of it; the earlier, if they are equal.
[[nodiscard]] std::optional<Job> job_of_best_result(Connection& db, const StoredAssignment& line);

// The lines among these exponents that have a result or are on their way to one. Each has the range
// and the factors of that result.
struct AssignedLine {
  Assignment work;
  std::vector<u256> factors;
};
[[nodiscard]] std::vector<AssignedLine> assigned_lines(Connection& db, Form form,
                                                       Interval<u64> exponents);

}  // namespace bydiv
