// Open leases. A lease exists exactly while its row does, which is what fences off late reports.
#pragma once

#include <optional>
#include <string>

#include "coordinator/backlog.h"
#include "coordinator/devices.h"
#include "coordinator/units.h"

namespace bydiv {

struct Lease {
  i64 id = 0;
  i64 session = 0;
  i64 device = 0;
  i64 job = 0;
  std::optional<i64> audit;
  Task task;  // as first leased; its block is tidy
  Cut cut = Cut::kRange;
  bool other_arithmetic = false;
  Failures failures;

  Seconds expires_at{};
  Seconds due_at{};
  std::optional<u128> searched_last;
  u128 wanted_last = 0;
  u64 slices = 0;

  // Of the searched prefix.
  i64 witness_count = 0;
  i64 factor_count = 0;
  i64 seen = 0;         // counted_witnesses()
  double expected = 0;  // the least that their mean can be
  int kept_bits = kNoWitnesses;
  Findings kept;  // witnesses only

  // The slice whose findings are kept whole, for an audit. The worker is not told.
  std::optional<Cut> slice_cut;
  Interval<u128> slice{};
  Findings slice_findings;

  // The positions still to be searched, and the tidy blocks before and in them.
  [[nodiscard]] std::optional<Interval<u128>> wanted() const;
  [[nodiscard]] std::optional<Block> searched_block() const;
  [[nodiscard]] std::optional<Block> wanted_block() const;

  // The searched prefix as a unit, if it holds an exponent.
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

// The searched prefix becomes a unit, with its audit, and the rest goes back to the job.
void close_lease(Transaction& tx, const Lease& lease, Closing closing = Closing::kPlain,
                 const std::string& error = "");

// Closes the leases whose ids the query selects.
template <class... Values>
void close_leases(Transaction& tx, std::string_view sql, const Values&... values) {
  for (const Lease& lease : find_leases(tx.db, sql, values...)) close_lease(tx, lease);
}

// Shortens the job's leases of one exponent that have one of these factors to end at it.
void trim_leases(Transaction& tx, const Job& job, const std::vector<Hit>& factors);

void close_lapsed_leases(Transaction& tx);

// Gives every lease a fresh term, and up to half as much again so that they do not lapse together.
void extend_all_leases(Transaction& tx);

}  // namespace bydiv
