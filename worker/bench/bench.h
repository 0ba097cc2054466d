// Benchmark mode: suites that verify variants of a computation, then time them against each other.
#pragma once

#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/benchmark.h"
#include "kernels/engine.h"

namespace bydiv::auxiliary {
class Processor;
}

namespace bydiv::bench {

class Suite;

struct SuiteEntry {
  std::string_view name;
  std::string_view question;
  void (*run)(Suite&);
};

struct Options {
  bool quick = false;
  std::stop_token stop = {};  // heeded between workloads, which take a few seconds at most
};

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("the benchmark was interrupted") {}
};

[[nodiscard]] std::span<const SuiteEntry> all_suites();

// The suites of these names; all of them for no names. Throws InputError.
[[nodiscard]] std::vector<SuiteEntry> select_suites(const std::vector<std::string>& names);

// Runs the suites on the engine's device. Throws DeviceError if any result is wrong, and
// Interrupted after a stop.
[[nodiscard]] BenchmarkReport run_suites(std::span<const SuiteEntry> suites, const Options& options,
                                         SearchEngine& engine);
[[nodiscard]] BenchmarkReport run_suites(std::span<const SuiteEntry> suites, const Options& options,
                                         SearchEngine& engine, auxiliary::Processor& processor);

}  // namespace bydiv::bench
