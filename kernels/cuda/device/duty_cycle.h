// How long a GPU rests after each kernel, so that it is busy for only a share of the time.
#pragma once

#include <algorithm>

#include "common/base/time.h"

namespace bydiv::cuda {

class DutyCycle {
 public:
  // `load_percent` is 1 to 100. Tell rested() how long the rest really took.
  [[nodiscard]] Seconds rest_after(Seconds busy, int load_percent) {
    owed_ += std::min(busy, kLongestKernel) * (100 - load_percent) / load_percent;
    return std::max(owed_, Seconds::zero());
  }

  // Records how long a rest really took. A sleep overruns, and the next rests are shorter by that.
  void rested(Seconds rest) { owed_ = std::max(owed_ - rest, -kMostCredit); }

 private:
  // A process that was paused must not then sleep for long, nor run for long without rest.
  static constexpr Seconds kLongestKernel{1};
  static constexpr Seconds kMostCredit{0.01};

  Seconds owed_{};
};

}  // namespace bydiv::cuda
