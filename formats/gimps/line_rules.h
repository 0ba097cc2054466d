// How a work line is cut into stages, and what a result leaves of it.
#pragma once

#include <optional>
#include <vector>

#include "common/job_spec.h"
#include "formats/gimps/result_line.h"

namespace bydiv {

struct LineRules {
  Form form = {};  // of a Factor= line that names none
  bool stages = false;
  AfterFactor after_factor = AfterFactor::kContinue;

  // The parts of the line that each get a result, in order. With stages they are mfaktc's: the low
  // levels together, then one level each.
  [[nodiscard]] std::vector<Assignment> stages_of(const Assignment& line) const;

  // Whether a result for the line's number and ID reports the line's first part, or all of it.
  [[nodiscard]] bool settles(const ResultLine& result, const Assignment& line) const;

  // What is still to be searched after a result that settles() the line, if anything.
  [[nodiscard]] std::optional<Assignment> rest_of(const Assignment& line,
                                                  const ResultLine& result) const;
};

}  // namespace bydiv
