// Turns what a user asks for into a job.
#pragma once

#include <string>

#include "coordinator/jobs.h"
#include "coordinator/status.h"

namespace bydiv {

// A checked request. Making it takes time in proportion to the list, and no database.
class Submission {
 public:
  // `list` is empty unless spec.has_list(). Throws InputError if the job holds no exponent.
  Submission(JobSpec spec, ExponentList list = ExponentList(), int priority = 0);

  struct Result {
    JobStatus status;
    bool already_known = false;
    i64 last_batch = 0;
  };

  // Adds the job, or resumes the same job.
  [[nodiscard]] Result enter(Transaction& tx) const;

  // What enter() would leave to do.
  [[nodiscard]] Result estimate(Connection& db) const;

 private:
  void for_each_part(const std::function<void(const Block&)>& visit) const;
  [[nodiscard]] std::optional<i64> find_same(Connection& db) const;

  Job job_;
  ExponentList list_;
  std::string fingerprint_;
};

// Takes back the job's leases and hands out no more. Its pieces stay, for a later submission.
void cancel_job(Transaction& tx, i64 id);

}  // namespace bydiv
