// For each bit level: how many exponents are covered, and how many factors are known and expected.
#pragma once

#include <map>

#include "coordinator/ledger/windows.h"

namespace bydiv {

struct LevelCounts {
  struct Level {
    double exponents = 0;  // those that have candidates in the level, and all of them covered
    double imported = 0;   // those of them whose coverage rests on an import, in whole or in part
    double factors = 0;    // every known factor, whether it lies in what is covered or not
    double expected = 0;   // in what is covered
  };

  std::map<int, Level> levels;  // by the lower end of each
  double exponents = 0;
  double survivors = 0;    // the exponents without a known factor
  bool estimated = false;  // some span had too many primes to count them
  bool sampled = false;

  // These add the exponents of a window, or of a stratum by its sample. None may have been counted
  // before. The blocks span all divisors.
  void add(Connection& db, const Block& window);
  void add_sample(Connection& db, const Stratum& stratum);
};

}  // namespace bydiv
