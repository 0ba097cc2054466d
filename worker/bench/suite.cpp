#include "worker/bench/suite.h"

#include <fmt/core.h>

#include <numeric>

#include "common/base/errors.h"
#include "worker/bench/bench.h"

namespace bydiv::bench {

Suite::Suite(std::string name, auxiliary::Processor& processor, SearchEngine& engine,
             BenchmarkReport& report, std::stop_token stop)
    : name_(std::move(name)),
      processor_(processor),
      traits_(processor.traits()),
      engine_(engine),
      report_(report),
      stop_(std::move(stop)) {}

void Suite::begin(std::string workload) {
  if (stop_.stop_requested()) throw Interrupted();
  workload_ = std::move(workload);
}

void Suite::fail(std::string_view variant, std::string_view what_is_wrong) const {
  throw DeviceError(fmt::format("wrong result in the suite {} ({}, {}) on {}: {}", name_, workload_,
                                variant, report_.device_name, what_is_wrong));
}

Contender Suite::contender(std::string variant, const auxiliary::Kernel& kernel) const {
  // Starting costs a GPU about 5 microseconds, which is 0.25% of this.
  constexpr double kSampleSeconds = 2e-3;
  const double once = processor_.run(kernel, 1);
  const auto repeats = static_cast<int>(std::clamp(kSampleSeconds / once, 1.0, 32.0));
  return {std::move(variant),
          [&processor = processor_, kernel, repeats] { return processor.run(kernel, repeats); }};
}

std::vector<Timing> Suite::measure(const std::vector<Contender>& contenders, const Work& work,
                                   int samples) {
  std::vector<Timing> timings = time_in_turns(contenders, samples);
  for (size_t i = 0; i < contenders.size(); ++i) {
    const auto [median, spread] = timings[i];
    record(contenders[i].variant, "time", median * 1e3, "ms", spread);
    record(contenders[i].variant, "rate", work.amount / median, work.unit, spread);
  }
  return timings;
}

void Suite::name_winner(std::span<const Contender> contenders, std::span<const Timing> timings) {
  if (contenders.size() < 2) return;
  std::vector<size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return timings[i].median; });
  const Timing& best = timings[order[0]];

  std::string leaders = contenders[order[0]].variant;
  size_t next = 1;
  for (; next < order.size() && is_noise(best, timings[order[next]]); ++next) {
    leaders += ", " + contenders[order[next]].variant;
  }
  if (next == order.size()) return conclude("no winner: the difference is noise");
  const std::string lead =
      fmt::format("{:.2f}x as fast as {}", timings[order[next]].median / best.median,
                  contenders[order[next]].variant);
  if (next == 1) return conclude(fmt::format("{} wins, {}", leaders, lead), leaders);
  conclude(fmt::format("no winner: the difference among {} is noise; they are {}", leaders, lead));
}

std::vector<Timing> Suite::compare(const std::vector<Contender>& contenders, const Work& work) {
  std::vector<Timing> timings = measure(contenders, work, samples());
  name_winner(contenders, timings);
  return timings;
}

void Suite::record(std::string variant, std::string metric, double value, std::string unit,
                   std::optional<double> spread) {
  report_.figures.push_back(
      {name_, workload_, std::move(variant), std::move(metric), std::move(unit), value, spread});
}

void Suite::conclude(std::string text, std::string winner) {
  report_.conclusions.push_back({name_, workload_, std::move(text), std::move(winner)});
}

}  // namespace bydiv::bench
