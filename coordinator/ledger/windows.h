// Ways to take a block of any size in bounded time and memory: a window at a time, or by a sample.
#pragma once

#include <functional>
#include <vector>

#include "coordinator/ledger/geometry.h"
#include "coordinator/store/sql.h"

namespace bydiv {

// About how many rows of the ledger, and how many factors, a window may hold.
struct WindowSize {
  i64 rows = 1 << 16;
  std::optional<i64> factors = {};  // nothing if the caller does not read them
};

// Splits the tidy block into its first window, which has at least one exponent, and the rest. It
// counts the rows of every range, in the index alone.
[[nodiscard]] Halves split_off_window(Connection& db, const Block& block, WindowSize size = {});

// Calls visit(window) until the block is through.
void for_each_window(Connection& db, const Block& block, WindowSize size,
                     const std::function<void(const Block&)>& visit);

// A part of a block, and some of its exponents that can stand for it.
struct Stratum {
  Block whole;
  Block sample;
};

// Strata that tile the tidy block, with about 2,000 exponents in their samples together. A block of
// no more than that is its own sample.
[[nodiscard]] std::vector<Stratum> strata_of(const Block& block);

}  // namespace bydiv
