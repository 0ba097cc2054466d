// Open leases. A lease exists exactly while its row does, which is what fences off late reports.
#pragma once

#include <optional>
#include <string>

#include "coordinator/jobs/pieces.h"
#include "coordinator/leasing/devices.h"
#include "coordinator/leasing/units.h"

namespace bydiv {

struct Lease {
  i64 id = 0;
  i64 session = 0;
  i64 device = 0;
  i64 job = 0;
  std::optional<i64> audit;
  std::optional<i64> pass;  // the lattice pass whose positions it holds; an audit holds none
  Task task;                // as first leased; its block is tidy
  Cut cut = Cut::kRange;
  bool other_arithmetic = false;
  Failures failures;

  Seconds expires_at{};
  Seconds due_at{};
  std::optional<u256> searched_last;
  u256 wanted_last = 0;
  u64 slices = 0;

  // The counts and the evidence from the searched part.
  i64 witness_count = 0;
  i64 factor_count = 0;
  i64 seen = 0;         // counted_witnesses()
  double expected = 0;  // a lower bound on the mean of `seen`
  int kept_bits = kNoWitnesses;
  Findings kept;  // witnesses only

  // The slice whose findings are kept whole, for an audit. The worker is not told.
  std::optional<Cut> slice_cut;
  Interval<u256> slice{};
  Findings slice_findings;

  // wanted() gives the positions still to be searched, and wanted_block() the tidy block of those.
  // searched_block() is the searched part.
  [[nodiscard]] std::optional<Interval<u256>> wanted() const;
  [[nodiscard]] std::optional<Block> searched_block() const;
  [[nodiscard]] std::optional<Block> wanted_block() const;

  // The searched part as a unit, if it holds an exponent.
  [[nodiscard]] std::optional<Unit> as_unit() const;
};

// A lease of the whole task to the session, not yet stored.
[[nodiscard]] Lease new_lease(Transaction& tx, const Session& session, i64 job, Task task, Cut cut);

void insert_lease(Connection& db, const Lease& lease);
// Stores what a report or a shortening changes.
void update_lease(Connection& db, const Lease& lease);
[[nodiscard]] std::optional<Lease> find_lease(Connection& db, i64 id);

// The leases whose ids the query selects.
template <class... Values>
[[nodiscard]] std::vector<Lease> find_leases(Connection& db, std::string_view sql,
                                             const Values&... values) {
  std::vector<Lease> leases;
  for (Query ids = db.query(sql, values...); ids.next();) {
    if (auto lease = find_lease(db, ids.get<i64>())) leases.push_back(std::move(*lease));
  }
  return leases;
}

enum class Closing {
  kPlain,   // finished, handed back or taken back
  kLapsed,  // no progress in time
  kFailed,  // the device reported a fault
};

// A lease that has just been closed. Pass it on to review_closed() of trust/review.h in the same
// transaction: until then its unit has no audit, and its job's state is out of date.
struct [[nodiscard]] ClosedLease {
  Lease lease;
  Closing closing = Closing::kPlain;
  std::optional<i64> unit = {};  // the finished unit that its searched part has become
  bool finished_pass = false;
};
using ClosedLeases = std::vector<ClosedLease>;

// The searched part becomes a finished unit, and the rest goes back to the job as a piece.
ClosedLease close_lease(Transaction& tx, const Lease& lease, Closing closing = Closing::kPlain,
                        const std::string& error = "");

[[nodiscard]] ClosedLeases close_all(Transaction& tx, const std::vector<Lease>& leases,
                                     Closing closing = Closing::kPlain);

// Queues a part of the lease's block again: as a piece of its job, or as a gap of its pass.
void return_work(Transaction& tx, const Lease& lease, const Block& part,
                 const Failures& failures = {});

// Shortens the job's leases of one exponent to the part that is still wanted after these factors.
[[nodiscard]] ClosedLeases trim_leases(Transaction& tx, const Job& job,
                                       const std::vector<Hit>& factors);

}  // namespace bydiv
