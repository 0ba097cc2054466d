// The patterns and walkers that sieve the tiles of a ring. They are the same for all its classes.
#pragma once

#include <vector>

#include "kernels/lattice/ideals.h"

namespace bydiv::lattice {

// The primes to sieve with. They affect only the speed, as long as all are below the ring's
// divisors.
struct Depth {
  u32 pattern_limit = 0;   // the largest prime in a pattern
  u32 pattern_period = 0;  // primes share a pattern while their product is at most this
  u32 walker_limit = 0;    // the largest prime of all, up to kMaxSievingPrime

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes
  friend auto operator<=>(const Depth&, const Depth&) = default;
};

struct IdealTables {
  std::vector<Pattern> patterns;
  std::vector<u32> pattern_words;
  std::vector<Squad> squads;    // those with the smallest primes first
  std::vector<Walker> walkers;  // kSquadSize for each squad

  // Uses only the ring's shape, exponent, rows and columns.
  IdealTables(const Ring& ring, const Depth& depth);
};

}  // namespace bydiv::lattice
