#pragma once

#include <span>
#include <vector>

#include "kernels/arithmetic/stepper.h"

namespace bydiv {

// The stepper's route through a list of exponents, for every divisor from `first_divisor` up.
class WalkPlan {
 public:
  // Requires exponents that ascend strictly, at least one of them.
  WalkPlan(std::span<const u64> exponents, u64 first_divisor, int witness_bits, bool composite);

  [[nodiscard]] std::span<const Landing> landings() const { return landings_; }

  // `landings` points to landings(), or to a copy in the memory of the device that walks.
  [[nodiscard]] Walk walk(const Landing* landings) const;

 private:
  std::vector<Landing> landings_;
  Walk walk_{};
};

}  // namespace bydiv
