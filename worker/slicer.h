// Cuts a unit into engine calls of a fraction of a second.
//
// A step is the next run of positions along the unit's cut, and progress is reported in whole
// steps. It is usually one slice, that is, one engine call. A step that would take too long is
// sliced along its other side.
#pragma once

#include <functional>
#include <optional>

#include "common/base/time.h"
#include "common/block.h"

namespace bydiv::worker {

// Times the slices, and from that gives the cost budget of a slice that takes the wanted time.
class Pace {
 public:
  // Starts with short slices, since the cost model may be well off for a new kind of work.
  Pace(double nominal_speed, Seconds slice);

  [[nodiscard]] double budget() const { return budget_; }
  [[nodiscard]] double speed() const { return speed_; }
  void observe(double cost, Seconds took);

 private:
  double least_budget_;
  Seconds slice_;
  double speed_;
  double budget_;
};

// The start of the task along `cut`, as much as costs about `budget`.
[[nodiscard]] Task first_piece(const Task& task, Cut cut, double budget);

// Searches one slice, or returns nothing to call the step off.
using SliceSearch = std::function<std::optional<Findings>(const Task&)>;

// Searches `step`, a part of a unit along `cut`, in slices that follow the pace.
[[nodiscard]] std::optional<Findings> search_step(const Task& step, Cut cut, const Pace& pace,
                                                  const SliceSearch& search);

}  // namespace bydiv::worker
