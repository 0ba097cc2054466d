// What makes two submissions the same job.
#pragma once

#include <string>

#include "common/exponent_set.h"
#include "common/job_spec.h"

namespace bydiv {

// A hash of the job's block, list and rules. Databases store it, so it never changes for a job that
// an earlier release could submit. `list` counts only if spec.has_list().
[[nodiscard]] std::string fingerprint_of(const JobSpec& spec, const ExponentSet& list);

}  // namespace bydiv
