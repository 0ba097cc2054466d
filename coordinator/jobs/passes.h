// Passes: lattice searches of one exponent over one range. common/lattice.h numbers their
// positions.
//
// Each position of a pass is in exactly one place: a gap that waits to be leased, a lease, or a
// finished unit. The range enters the ledger only when finished units hold every position.
//
// A pass belongs to no job. A job that needs its range joins it with a piece, which stays in the
// queue until the pass is finished. So several jobs can share a pass, and a cancelled job's pass is
// there for the next one.
#pragma once

#include <optional>
#include <vector>

#include "coordinator/jobs/pieces.h"

namespace bydiv {

struct Pass {
  i64 id = 0;
  Block block;  // without classes
  // A job with a witness level of its own counts every witness itself, so it shares no pass.
  std::optional<i64> only_job;
  bool finished = false;
  double searched = 0;  // the share of its cost, for showing progress
  // The parts of the range that the ladder will search again, to audit the pass. No worker is told.
  std::vector<Interval<u256>> windows;
};

// Stores a pass of a block of one exponent, with a gap for each strand. Its audit windows take up
// `audited_share` of the range: one at each end, where a ring could be clipped, and one at random.
[[nodiscard]] Pass open_pass(Transaction& tx, const Job& job, const Block& block,
                             double audited_share);

// Throws std::runtime_error if it is missing.
[[nodiscard]] Pass load_pass(Connection& db, i64 id);

// The unfinished passes that the job may join and that overlap a block of one exponent.
[[nodiscard]] std::vector<Pass> passes_meeting(Connection& db, const Job& job, const Block& block);

// Queues `block` as a piece of the job that is done once the pass is finished. The pass's block
// must hold it.
void join_pass(Transaction& tx, const Job& job, const Pass& pass, const Block& block,
               const Failures& failures);

// The first gap as a block with classes, if there is a gap. It lies in one strand.
[[nodiscard]] std::optional<Block> first_gap(Connection& db, const Pass& pass);

// Takes positions off the start of a gap, to be leased. If no gap is left then, the pieces that
// have joined the pass wait.
void take_from_gap(Transaction& tx, i64 pass, Interval<u256> positions);

// Queues again, as a gap, positions that were leased and not searched.
void return_to_pass(Transaction& tx, i64 pass, Interval<u256> positions);

// Records the failures of a job's lease on its pieces in the pass. Too many set them aside.
void note_pass_failures(Transaction& tx, i64 pass, i64 job, const Failures& failures);

// Counts a searched part of the pass in the progress of every job that has joined it, and keeps
// those of its findings that lie in the audit windows.
void enter_pass_progress(Transaction& tx, i64 id, const Block& searched, const Findings& findings);

// If finished units now hold every position, enters the range in the ledger, removes the pieces
// that had joined the pass, and returns true. It updates the state of each of their jobs except
// `own_job`, which has yet to be given the pass's audits.
bool finish_pass_if_complete(Transaction& tx, i64 id, i64 own_job);

// Turns the positions of a withdrawn unit back into a gap. If the pass was finished, returns its
// block, which the caller must take out of the ledger.
[[nodiscard]] std::optional<Block> reopen_pass(Transaction& tx, i64 id, const Block& unit);

// Whether the spans, in any order, hold each position of the exponent's pass exactly once.
[[nodiscard]] bool tile_pass(std::vector<Interval<u256>> spans, u64 exponent);

// The positions of each finished unit of the pass.
[[nodiscard]] std::vector<Interval<u256>> unit_positions(Connection& db, i64 pass);

}  // namespace bydiv
