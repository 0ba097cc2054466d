// Times variants of a computation against each other, and tells a real difference from noise.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace bydiv::bench {

// One variant in a comparison.
struct Contender {
  std::string variant;
  std::function<double()> run;  // does the work once, and returns its seconds
};

struct Timing {
  double median = 0;
  double spread = 0;  // the interquartile range, as a fraction of the median
};

// Requires at least one sample.
[[nodiscard]] Timing summarize(std::vector<double> samples);

// Warms every contender up, then takes `samples` of each in turns, so that a drifting clock or a
// busy neighbour falls on all alike.
[[nodiscard]] std::vector<Timing> time_in_turns(std::span<const Contender> contenders, int samples);

// Whether two medians differ by less than their spreads together, or by less than 1%.
[[nodiscard]] bool is_noise(const Timing& a, const Timing& b);

template <class Work>
double wall_seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace bydiv::bench
