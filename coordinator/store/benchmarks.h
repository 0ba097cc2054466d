// The latest benchmark of each device and suite.
#pragma once

#include <vector>

#include "common/base/benchmark.h"
#include "coordinator/store/sql.h"

namespace bydiv {

// Stores a report in place of the device's earlier figures for the same suites. Quick runs and full
// runs are kept apart, so that neither replaces the other.
void store_benchmark(Connection& db, const BenchmarkReport& report);

// A page of reports of one suite each, empty at the end. The cursor starts at 0 and is moved on.
[[nodiscard]] std::vector<BenchmarkReport> list_benchmarks(Connection& db, u64& cursor);

}  // namespace bydiv
