// The patterns and walkers that sieve the tiles of a ring. They are the same for all its classes.
#pragma once

#include <vector>

#include "kernels/lattice/ideals.h"
#include "kernels/lattice/tiling.h"

namespace bydiv::lattice {

// The primes to sieve with. They affect only the speed, as long as all are below the ring's
// divisors.
struct Depth {
  u32 pattern_limit = 0;    // the largest prime in a pattern
  u32 pattern_period = 0;   // primes share a pattern while their product is at most this
  u32 walker_limit = 0;     // the largest prime of all, up to kMaxSievingPrime
  u32 pattern_spacing = 1;  // a tile's runs start at multiples of this many words: 1, 2 or 4

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes
  friend auto operator<=>(const Depth&, const Depth&) = default;
};

struct IdealTables {
  std::vector<Pattern> patterns;
  std::vector<u32> pattern_words;
  std::vector<Walker> walkers;  // those with the most steps first

  IdealTables(const Tiling& tiling, const Depth& depth);
};

}  // namespace bydiv::lattice
