// The latest benchmark of each device and suite.
#pragma once

#include <vector>

#include "common/base/benchmark.h"
#include "coordinator/store/sql.h"

namespace bydiv {

// A quick run replaces only quick ones, and a full run only full ones.
void store_benchmark(Connection& db, const BenchmarkReport& report);

// A page of reports of one suite each, empty at the end. The cursor starts at 0 and is moved on.
[[nodiscard]] std::vector<BenchmarkReport> list_benchmarks(Connection& db, u64& cursor);

}  // namespace bydiv
