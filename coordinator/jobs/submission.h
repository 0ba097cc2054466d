// Turns what a user asks for into a job.
#pragma once

#include <string>

#include "coordinator/jobs/estimates.h"

namespace bydiv {

// A checked request. Making it takes time in proportion to the list, and no database.
class Submission {
 public:
  // `list` is empty unless spec.has_list(). Throws InputError if the job holds no exponent.
  Submission(JobSpec spec, ExponentSet list = {}, int priority = 0);

  // The id of the same job, if it has been submitted before.
  [[nodiscard]] std::optional<i64> find_same(Connection& db) const;

  // Adds the job, or resumes the same job. Returns its id.
  [[nodiscard]] i64 enter(Transaction& tx) const;

  // The job that enter() would add.
  [[nodiscard]] Job as_new_job(Connection& db) const;

  // The work that `job` has left. It is either as_new_job(), or the stored job of find_same().
  [[nodiscard]] Forecast forecast(Connection& db, const Job& job) const;

 private:
  void for_each_part(const std::function<void(const Block&)>& visit) const;

  Job job_;
  ExponentSet list_;
  std::string fingerprint_;
};

// What submitting a known job again does: it gets this priority, and goes on if it had stopped.
void enter_again(Transaction& tx, i64 job, int priority);

}  // namespace bydiv
