#pragma once

#include <vector>

#include "common/block.h"

namespace bydiv {

// Sorts a device's hits into factors and witnesses, and drops the rest: composite divisors, and
// near misses. Every hit has an exponent of the task. Throws Miscomputed if a hit comes twice, or
// if a hit's residue is not small.
[[nodiscard]] Findings sort_hits(const Task& task, std::vector<Hit> hits, int threads);

}  // namespace bydiv
