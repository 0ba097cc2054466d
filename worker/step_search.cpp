#include "worker/step_search.h"

#include "common/cost.h"

namespace bydiv::worker {

std::optional<Step> StepSearch::next(const WorkLeft& work, Seconds slice,
                                     const TimedSearch& search) {
  const Offer& offer = *work.offer;
  const std::tuple kind(offer.job, offer.task.method, offer.other_arithmetic);
  if (!pace_ || kind != paced_for_) pace_.emplace(nominal_speed_, slice);
  paced_for_ = kind;
  Pace& pace = *pace_;

  Seconds busy{};
  const auto search_slice = [&](const Task& task) -> std::optional<Findings> {
    std::optional<SearchedSlice> searched = search(task);
    if (!searched) return std::nullopt;
    pace.observe(cost(task.block, task.method), searched->took);
    busy += searched->took;
    return std::move(searched->findings);
  };
  const Task step =
      first_piece(task_piece(offer.task, offer.cut, work.left), offer.cut, pace.budget());
  std::optional<Findings> found = search_step(step, offer.cut, pace, search_slice);
  if (!found) return std::nullopt;
  return Step{extent(step.block, offer.cut), std::move(*found), busy};
}

}  // namespace bydiv::worker
