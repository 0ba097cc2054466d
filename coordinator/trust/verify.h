// Rechecks a database without a GPU: every factor, the evidence, and the ledger against both.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/block.h"

namespace bydiv {

class Store;

// A slice of finished work, and what the database says it holds. An engine that searches `task`
// must return exactly `recorded`.
struct Sample {
  Task task;
  Findings recorded;
  std::string description;  // names the slice and the device that searched it
};

struct VerifyOptions {
  size_t samples = 0;        // slices to draw at random, for the caller to search again
  double sample_cost = 1e9;  // the largest cost (common/cost.h) of each
};

struct VerifyReport {
  u64 factors = 0;
  u64 units = 0;
  u64 witnesses = 0;  // those kept as evidence
  u64 searched_ranges = 0;
  u64 imported_ranges = 0;            // taken on trust: there is nothing to check
  u64 problem_count = 0;              // 0 if the database is sound
  std::vector<std::string> problems;  // the first 100, a sentence each
  std::vector<Sample> samples;
};

[[nodiscard]] VerifyReport verify_store(Store& store, const VerifyOptions& options = {});

// Reads one snapshot, so a coordinator may be running. Throws InputError if the file is missing or
// is no bydiv database.
[[nodiscard]] VerifyReport verify_database(const std::filesystem::path& database,
                                           const VerifyOptions& options = {});

}  // namespace bydiv
