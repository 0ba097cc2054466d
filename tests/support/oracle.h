// What an honest device would find, from the CPU engine's ladder. For a lattice task, that is the
// part of the ladder's findings that lies in its classes.
#pragma once

#include "common/block.h"

namespace bydiv {

[[nodiscard]] Findings search_honestly(const Task& task);

// Searches the task now, and answers from memory for any part of it at its level or above.
// Requires a range of divisors, and no list.
void remember_search(const Task& task);

}  // namespace bydiv
