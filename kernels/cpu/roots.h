// root_of() and first_strike() for many primes at once. They use no integer division, so that the
// compiler can vectorise them, and unlike quick_first_strike() no FMA, which a processor may lack.
#pragma once

#include <span>

#include "kernels/sieve/phase.h"

namespace bydiv {

// The primes are odd, and at most kMaxSieveLimit. Each writes one result for each prime.
void find_roots(const Window& window, u32 wheel, std::span<const u32> primes, Root* roots);
void find_first_strikes(const Root* roots, std::span<const u32> primes, u32 offset, u32* strikes);

}  // namespace bydiv
