// Estimates of a block's size, for cutting work and reporting rates. Each takes microseconds for a
// block of any size, and is good to a few percent: nothing that must be exact may rest on them.
#pragma once

#include "common/block.h"

namespace bydiv {

[[nodiscard]] double exponent_count(const Block& block);

// The k covered, over all exponents. For a composite block, its pairs of exponent and prime
// divisor.
[[nodiscard]] double k_count(const Block& block);

// The credit that GIMPS gives for the block. Wagstaff numbers count alike; other forms get 0.
[[nodiscard]] double ghz_days(const Block& block);

// The factors and witnesses that the task will report; on the high side where that is uncertain.
[[nodiscard]] double expected_hits(const Task& task);

// Device time, in units of one k of a long 76-bit search of a 28-bit exponent. A device's speed is
// cost per second. By the lattice, a block without classes costs a whole pass for each exponent.
[[nodiscard]] double cost(const Block& block, Method method);

// The size of some work, in each of the three measures above.
struct Amount {
  double cost = 0;
  double k = 0;
  double ghz_days = 0;

  Amount& operator+=(const Amount& other) {
    cost += other.cost;
    k += other.k;
    ghz_days += other.ghz_days;
    return *this;
  }
};

[[nodiscard]] Amount amount_of(const Block& block, Method method);

// The cheaper of the ladder and the stepper, among those that can search the block.
[[nodiscard]] Method cheaper_method(const Block& block);

// Whether a lattice pass can search a block of one exponent, and costs less than the ladder.
[[nodiscard]] bool lattice_is_cheaper(const Block& block);

// The block's cost with the lattice, as a fraction of its cost by the ladder alone. It is 1 if the
// lattice would not be used.
[[nodiscard]] double lattice_saving(const Block& block);

struct Budget {
  double cost = 0;
  double hits = 50'000;
  double exponents = 1 << 20;
};

// The last position along `cut` up to which the task, taken from its start, fits the budget. The
// first position is always included, even if it alone exceeds the budget: the caller then cuts that
// part along its other side.
[[nodiscard]] u256 prefix_last(const Task& task, Cut cut, const Budget& budget);

}  // namespace bydiv
