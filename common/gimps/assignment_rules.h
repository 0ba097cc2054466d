#pragma once

#include "common/gimps/assignment.h"
#include "common/job_spec.h"

namespace bydiv {

// What a work line does after a factor, if the user wants `wanted`. A line that names known factors
// asks for more of them, so it goes on. A range of k has no bit level to finish, and one n serves
// many Fermat numbers.
[[nodiscard]] inline AfterFactor rule_for(const Assignment& line, AfterFactor wanted) {
  const bool goes_on = !line.known_factors.empty() || line.form == Form::kFermat ||
                       (line.k && wanted == AfterFactor::kFinishLevel);
  return goes_on ? AfterFactor::kContinue : wanted;
}

}  // namespace bydiv
