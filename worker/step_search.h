// Searches a lease step by step, at a pace that follows the kind of work. It has no threads, clock
// or engine of its own.
#pragma once

#include <functional>
#include <optional>
#include <tuple>

#include "worker/lease_book.h"
#include "worker/slicer.h"

namespace bydiv::worker {

struct SearchedSlice {
  Findings findings;
  Seconds took{};
};

// Searches one slice and times it, or returns nothing to call the step off.
using TimedSearch = std::function<std::optional<SearchedSlice>(const Task&)>;

class StepSearch {
 public:
  explicit StepSearch(double nominal_speed) : nominal_speed_(nominal_speed) {}

  // Searches the next step of the work, in slices that take about `slice` each.
  [[nodiscard]] std::optional<Step> next(const WorkLeft& work, Seconds slice,
                                         const TimedSearch& search);

  // Cost per second, for the kind of work in hand.
  [[nodiscard]] double speed() const { return pace_ ? pace_->speed() : nominal_speed_; }

 private:
  double nominal_speed_;
  std::optional<Pace> pace_;
  std::tuple<i64, Method, bool> paced_for_;  // the job, the method, and which arithmetic
};

}  // namespace bydiv::worker
