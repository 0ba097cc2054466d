// Pieces: the blocks of a job that are neither searched nor leased. A job begins as one piece, and
// units are cut from it on demand.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/jobs/jobs.h"

namespace bydiv {

// The failures on a piece, or on the leases cut from it, since anyone last made progress on it.
struct Failures {
  int count = 0;
  std::vector<u64> devices;  // those that reported a fault, ascending
  std::string last_error;

  // Lapsed leases are mostly pre-empted nodes, so it takes many of them.
  [[nodiscard]] bool too_many() const { return devices.size() >= 3 || count >= 10; }
};

struct Piece {
  i64 id = 0;
  Block block;
  Failures failures;
  std::optional<i64> pass = {};  // the lattice pass that it has joined
  // Set if what the ledger holds has not been taken out of it yet, because there are too many rows
  // among its exponents to read at once. No unit is cut from it before refine_piece().
  bool rough = false;
};

// With too many failures the piece is set aside. With `waits_for`, it waits until that lease
// closes.
void add_piece(Transaction& tx, const Job& job, const Block& block, const Failures& failures = {},
               std::optional<i64> waits_for = {});

void add_rough_piece(Transaction& tx, const Job& job, const Block& block, const Failures& failures);

// As add_piece(), but unites the block with the job's pieces that have the same range among the
// same exponents. Exponents that began at different depths then go on together.
void add_joined_piece(Transaction& tx, const Job& job, Block block, const Failures& failures);

void remove_piece(Transaction& tx, i64 id);

// Adds what the job needs of the block as pieces, and records as searched the parts that cannot
// hold a factor. It takes bounded time: where the ledger has many rows, the block becomes a rough
// piece.
void enqueue(Transaction& tx, const Job& job, const Block& block);

// Replaces a rough piece by what the job needs of it or, if it is larger than a window, by two
// rough ones.
void refine_piece(Transaction& tx, const Job& job, const Piece& piece);

// Refines a few rough pieces of active jobs. A rough piece's place in the queue comes from a
// sample, which can miss its least deep exponents. So it is refined ahead of its turn.
void refine_some_pieces(Transaction& tx);

// The first of the job's ready pieces, in the order of searching, that `suits` accepts.
[[nodiscard]] std::optional<Piece> next_piece(Transaction& tx, i64 job,
                                              const std::function<bool(const Piece&)>& suits);

void release_pieces_waiting_for(Transaction& tx, i64 lease);

// Clears the job's failures, and returns the number of pieces that were set aside.
i64 retry_pieces(Transaction& tx, i64 job);

// Applies without_factored() to the job's pieces of one exponent that have one of these factors.
void trim_pieces(Transaction& tx, const Job& job, const std::vector<Hit>& factors);

// Whether one of the ascending hits has this exponent.
[[nodiscard]] inline bool mentions(const std::vector<Hit>& hits, u64 exponent) {
  return std::ranges::binary_search(hits, exponent, {}, &Hit::exponent);
}

}  // namespace bydiv
