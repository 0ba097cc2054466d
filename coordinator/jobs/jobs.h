// Jobs: what users submit, and their rows.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "common/job_spec.h"
#include "coordinator/store/transaction.h"

namespace bydiv {

enum class JobState { kActive, kDone, kCancelled, kStalled };

// A piece waits if another job's lease is searching it, and is set aside after too many failures.
enum class PieceState { kReady, kWaiting, kSetAside };

struct Job {
  i64 id = 0;
  JobSpec spec;
  i64 skip_through_batch = 0;  // with skip_factored, the last batch of factors that counts
  JobState state = JobState::kActive;
  bool paused = false;  // only while it is active or stalled
  int priority = 0;
  std::string description;
  Method usual_method = Method::kLadder;
  double exponent_count = 0;
  Amount total;
  i64 factor_count = 0;
  i64 witness_count = 0;
  Seconds submitted_at{};
  std::optional<Seconds> finished_at;
};

// A job and how far it has come.
struct JobStatus {
  Job job;
  Amount left;
  Amount rate;  // per second
  i64 open_leases = 0;
  i64 set_aside_units = 0;

  [[nodiscard]] std::optional<Seconds> time_left() const {
    return rate.cost > 0 ? std::optional(Seconds(left.cost / rate.cost)) : std::nullopt;
  }
};

// Throws NotFound.
[[nodiscard]] Job load_job(Connection& db, i64 id);

// Stores a new job and returns its id.
[[nodiscard]] i64 insert_job(Connection& db, const Job& job, const std::string& fingerprint,
                             const ExponentSet& list);

// A job is taken in parts, which are tidy blocks. It is one part, unless it has a list, or a depth
// for each exponent. Returns the first part of `block` that has exponents from `from` on.
[[nodiscard]] std::optional<Block> first_part_of(const JobSpec& spec, const Block& block, u64 from);

// The same, among all the job's exponents.
[[nodiscard]] std::optional<Block> job_part_from(Connection& db, const Job& job, u64 from);

// Calls visit(part) for each part that meets `span`.
void for_each_job_part(Connection& db, const Job& job, Interval<u64> span,
                       const std::function<void(const Block&)>& visit);

// Lets a paused or cancelled job go on. Returns whether it was either.
bool resume_job(Transaction& tx, i64 id);

// Sets the state by what is left of the job, unless it is cancelled.
void update_job_state(Transaction& tx, i64 id);

}  // namespace bydiv
