// Checks of a search engine's findings, by plain loops over GMP and MulMod64.
#pragma once

#include <optional>
#include <string>

#include "common/block.h"

namespace bydiv::bench {

// A corner of the task: its first few exponents and their highest divisors. It is small enough to
// search by brute force, and its witness level is so low that it has dozens of witnesses.
[[nodiscard]] Task corner_of(const Task& task);

[[nodiscard]] Findings search_by_brute_force(const Task& task);

// What is wrong with the first false hit, if there is one.
[[nodiscard]] std::optional<std::string> find_false_hit(const Task& task, const Findings& findings);

}  // namespace bydiv::bench
