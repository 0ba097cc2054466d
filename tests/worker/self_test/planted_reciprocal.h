// The self-test's sweep of a GPU's reciprocals, with one wrong estimate planted among them.
#pragma once

#include "kernels/reciprocals.h"

namespace bydiv {

// One FP64 estimate is off by a further 2^-18.
ReciprocalErrors sweep_with_a_wrong_double(const Device& gpu);
// One FP32 estimate is off by a further 2^-20.
ReciprocalErrors sweep_with_a_wrong_float(const Device& gpu);

}  // namespace bydiv
