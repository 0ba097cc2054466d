#include "worker/bench/bench.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <ctime>

#include "common/base/errors.h"
#include "common/base/version.h"
#include "worker/bench/suite.h"

namespace bydiv::bench {

std::span<const SuiteEntry> all_suites() {
  static constexpr SuiteEntry kSuites[] = {
      {"search", "How fast does this device search, with each arithmetic?", run_search_suite},
      {"mulmod", "Which 64-bit modular multiplication and which ladder are faster?",
       run_mulmod_suite},
      {"batch-add", "Does sharing -x1 - x2 speed up batched P + Q and P - Q on secp256k1?",
       run_batch_add_suite},
      {"vector-add", "Do float2 and float4 add vectors faster than float?", run_vector_add_suite},
      {"approx", "What do approximations of log2(2^a - 2^b) and of logarithms gain and lose?",
       run_approx_suite},
      {"conditional", "Does it matter how a conditional store is written?", run_conditional_suite},
  };
  return kSuites;
}

std::vector<SuiteEntry> select_suites(const std::vector<std::string>& names) {
  std::vector<SuiteEntry> selected;
  for (const std::string& name : names) {
    if (std::ranges::count(all_suites(), name, &SuiteEntry::name) == 0) {
      throw InputError(fmt::format("there is no suite '{}'; bydiv bench --list names them", name));
    }
  }
  std::ranges::copy_if(all_suites(), std::back_inserter(selected), [&](const SuiteEntry& entry) {
    return names.empty() || std::ranges::count(names, entry.name) != 0;
  });
  return selected;
}

BenchmarkReport run_suites(std::span<const SuiteEntry> suites, const Options& options,
                           SearchEngine& engine) {
  const Device& device = engine.device();
  const auto processor = device.kind == Device::Kind::kGpu
                             ? auxiliary::make_gpu_processor(device.ordinal)
                             : auxiliary::make_host_processor();
  return run_suites(suites, options, engine, *processor);
}

BenchmarkReport run_suites(std::span<const SuiteEntry> suites, const Options& options,
                           SearchEngine& engine, auxiliary::Processor& processor) {
  const auxiliary::Processor::Traits traits = processor.traits();
  BenchmarkReport report{.device_id = engine.device().id,
                         .device_name = engine.device().name,
                         .driver = traits.driver,
                         .build = fmt::format("{}; {}", version_line(), build_flags()),
                         .quick = options.quick,
                         .device_debug = traits.device_debug,
                         .measured_at = static_cast<double>(std::time(nullptr))};
  if (report.device_debug) {
    spdlog::warn(
        "The kernels were built with nvcc -G, without optimisation. Their timings, and even "
        "their ranking, say nothing about a normal build.");
  }
  for (const SuiteEntry& entry : suites) {
    spdlog::info("Benchmarking {} on {}", entry.name, report.device_name);
    Suite suite(std::string(entry.name), processor, engine, report, options.stop);
    entry.run(suite);
  }
  return report;
}

}  // namespace bydiv::bench
