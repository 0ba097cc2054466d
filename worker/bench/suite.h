// What a suite works with: the device, the sizes, and the report that it adds to.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/benchmark.h"
#include "kernels/auxiliary/processor.h"
#include "kernels/engine.h"
#include "worker/bench/timing.h"

namespace bydiv::bench {

// How much work one run of a contender does: `amount` per second is a rate in `unit`.
struct Work {
  double amount;
  std::string unit;
};

class Suite {
 public:
  Suite(std::string name, auxiliary::Processor& processor, SearchEngine& engine,
        BenchmarkReport& report, std::stop_token stop);

  [[nodiscard]] auxiliary::Processor& processor() const { return processor_; }
  [[nodiscard]] SearchEngine& engine() const { return engine_; }
  [[nodiscard]] bool on_gpu() const { return traits_.is_gpu; }
  [[nodiscard]] bool quick() const { return report_.quick; }
  [[nodiscard]] int samples() const { return quick() ? 5 : 15; }

  // How many threads to run: `per_multiprocessor` for each multiprocessor of a GPU, or `on_host` on
  // the CPU.
  [[nodiscard]] size_t threads(size_t per_multiprocessor, size_t on_host) const {
    return on_gpu() ? per_multiprocessor * traits_.multiprocessors : on_host;
  }

  // Names the workload that the calls below are about. Throws Interrupted after a stop.
  void begin(std::string workload);

  // Throws DeviceError, which fails the whole run.
  [[noreturn]] void fail(std::string_view variant, std::string_view what_is_wrong) const;

  // Wraps a kernel, whose result the caller has checked, for timing. A short kernel is launched
  // several times for each sample, to keep the cost of starting out of the figure.
  [[nodiscard]] Contender contender(std::string variant, const auxiliary::Kernel& kernel) const;

  // Times the contenders and records the time and rate of each.
  std::vector<Timing> measure(const std::vector<Contender>& contenders, const Work& work,
                              int samples);

  // Records which is fastest, if there are two or more.
  void name_winner(std::span<const Contender> contenders, std::span<const Timing> timings);

  // Calls measure(), then name_winner().
  std::vector<Timing> compare(const std::vector<Contender>& contenders, const Work& work);

  void record(std::string variant, std::string metric, double value, std::string unit = "",
              std::optional<double> spread = {});
  void conclude(std::string text, std::string winner = "");

 private:
  std::string name_;
  std::string workload_;
  auxiliary::Processor& processor_;
  auxiliary::Processor::Traits traits_;
  SearchEngine& engine_;
  BenchmarkReport& report_;
  std::stop_token stop_;
};

void run_search_suite(Suite& suite);
void run_mulmod_suite(Suite& suite);
void run_batch_add_suite(Suite& suite);
void run_vector_add_suite(Suite& suite);
void run_approx_suite(Suite& suite);
void run_conditional_suite(Suite& suite);

}  // namespace bydiv::bench
