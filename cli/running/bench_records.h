// Benchmarks on their way to and from a coordinator's database.
#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "cli/options/command.h"
#include "client/connection.h"
#include "worker/bench/bench.h"
#include "worker/worker.h"

namespace bydiv {

// The suites that an option lists with commas: all of them for "all", or if it is not given.
[[nodiscard]] std::vector<bench::SuiteEntry> read_suites(const Arguments& arguments,
                                                         std::string_view option);

// One device at a time, so that they do not compete for the host. The reports name each device as
// the coordinator knows it from a worker called `name`.
[[nodiscard]] std::vector<BenchmarkReport> benchmark_devices(
    std::span<const bench::SuiteEntry> suites, const bench::Options& options,
    std::span<const std::unique_ptr<SearchEngine>> engines, const std::string& name);

// One attempt each. They throw as OperatorClient does.
void record_benchmarks(const RpcConnection& connection, std::span<const BenchmarkReport> reports,
                       const std::stop_token& stop);
[[nodiscard]] std::vector<BenchmarkReport> fetch_benchmarks(const RpcConnection& connection);

// For a worker that is about to start: benchmarks its devices, and reports to the coordinator once
// that can be reached. Returns early after a stop.
void report_benchmarks(std::span<const bench::SuiteEntry> suites,
                       std::span<const std::unique_ptr<SearchEngine>> engines,
                       const RpcConnection& connection, const worker::Options& options,
                       const std::stop_token& stop);

}  // namespace bydiv
