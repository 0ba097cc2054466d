// The field operations of one batch, counted by running the kernel's own code.
#pragma once

#include <vector>

#include "kernels/auxiliary/batch_add.h"

namespace bydiv::bench {

struct OperationCount {
  int additions = 0;
  int subtractions = 0;
  int negations = 0;
  int multiplications = 0;
  int squarings = 0;
  int inversions = 0;
};

[[nodiscard]] OperationCount count_operations(auxiliary::AddForm form, const auxiliary::Point& p,
                                              const std::vector<auxiliary::Point>& batch);

}  // namespace bydiv::bench
