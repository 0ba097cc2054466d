// Cuts a unit into engine calls of a fraction of a second.
//
// A step is the next run of positions along the unit's cut: the grain of progress. It is usually
// one slice, that is, one engine call. A step that would take too long is sliced along its other
// side.
#pragma once

#include <functional>
#include <optional>

#include "common/base/time.h"
#include "common/block.h"

namespace bydiv::worker {

// Turns the time that a slice should take into a cost, by timing the slices before it.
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

// The first piece of the task along `cut`, of about that cost.
[[nodiscard]] Task first_piece(const Task& task, Cut cut, double budget);

// Searches one slice, or returns nothing to call the step off.
using SliceSearch = std::function<std::optional<Findings>(const Task&)>;

// Searches `step`, a piece along `cut`, in slices that follow the pace.
[[nodiscard]] std::optional<Findings> search_step(const Task& step, Cut cut, const Pace& pace,
                                                  const SliceSearch& search);

}  // namespace bydiv::worker
