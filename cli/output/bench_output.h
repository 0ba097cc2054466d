#pragma once

#include <span>

#include "cli/output/output.h"
#include "common/base/benchmark.h"

namespace bydiv {

// As text, a table for each workload under its conclusions. As CSV, a row for each figure. As JSON,
// the arrays `figures` and `conclusions`.
void print_benchmarks(std::span<const BenchmarkReport> reports, Format format);

// A row for each rate, the devices of each variant from the fastest down. Quick runs are ranked
// apart from full ones.
void print_comparison(std::span<const BenchmarkReport> reports, Format format);

}  // namespace bydiv
