// The CPU engine's sieve for the tiles of a lattice search.
#pragma once

#include <span>
#include <vector>

#include "kernels/cpu/vector/vector_extension.h"
#include "kernels/lattice/ideal_tables.h"

namespace bydiv {

// One thread's own.
class LatticeSieve {
 public:
  explicit LatticeSieve(const VectorExtension& vectors) : vectors_(vectors) {}

  // The tile's points that are in the ring, or just outside it, and that no prime has struck: see
  // PointCandidates. They are followed by the slack that it needs, and last until the next call.
  [[nodiscard]] std::span<const u32> survivors(const lattice::Ring& ring,
                                               const lattice::IdealTables& tables,
                                               const lattice::Tile& tile);

 private:
  void walk(const lattice::Ring& ring, const lattice::IdealTables& tables,
            const lattice::Point& corner);
  void find_patterns(const lattice::Ring& ring, const lattice::IdealTables& tables,
                     const lattice::Point& corner);

  VectorExtension vectors_;
  std::vector<u32> struck_;          // by the walkers
  std::vector<u32> pattern_starts_;  // all those of one word column, then the next's
  std::vector<u32> survivors_;
};

}  // namespace bydiv
