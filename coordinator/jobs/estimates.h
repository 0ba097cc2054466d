// How much of a block a job still has to search, given the ledger and the known factors.
#pragma once

#include <map>

#include "coordinator/jobs/jobs.h"

namespace bydiv {

// The size of a block by the job's method or, if it names none, by the cheapest.
[[nodiscard]] Amount planned_amount(const JobSpec& spec, const Block& block);

struct PieceEstimate {
  Amount amount;
  int turn = 0;  // turn_of() its most promising part
};

// Estimates the work left in a piece from a sample of its exponents, which takes milliseconds for a
// block of any size. Unless `rough` is set, the ledger must hold none of the block.
[[nodiscard]] PieceEstimate estimate_piece(Connection& db, const Job& job, const Block& block,
                                           bool rough);

// What a campaign expects to search in one bit level.
struct PlannedLevel {
  double exponents = 0;
  Amount amount;
  double factors = 0;
};

struct Forecast {
  Amount left;
  std::map<int, PlannedLevel> levels;  // for a campaign, by the lower end of each level
};

// Adds a part of the job. It looks at every row and factor among its exponents, a window at a time.
void add_to_forecast(Connection& db, const Job& job, const Block& part, Forecast& forecast);

}  // namespace bydiv
