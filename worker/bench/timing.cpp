#include "worker/bench/timing.h"

#include <algorithm>
#include <cmath>

namespace bydiv::bench {

Timing summarize(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(samples.size() - 1);
    return std::lerp(samples[static_cast<size_t>(position)],
                     samples[static_cast<size_t>(std::ceil(position))],
                     position - std::floor(position));
  };
  const double median = quantile(0.5);
  return {median, (quantile(0.75) - quantile(0.25)) / median};
}

std::vector<Timing> time_in_turns(std::span<const Contender> contenders, int samples) {
  for (const Contender& contender : contenders) contender.run();
  std::vector<std::vector<double>> seconds(contenders.size());
  for (int sample = 0; sample < samples; ++sample) {
    for (size_t i = 0; i < contenders.size(); ++i) seconds[i].push_back(contenders[i].run());
  }
  std::vector<Timing> timings(contenders.size());
  std::ranges::transform(seconds, timings.begin(), summarize);
  return timings;
}

bool is_noise(const Timing& a, const Timing& b) {
  const auto [fast, slow] = std::minmax(a.median, b.median);
  return slow / fast - 1 < std::max(a.spread + b.spread, 0.01);
}

}  // namespace bydiv::bench
