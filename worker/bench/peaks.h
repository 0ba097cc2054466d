#pragma once

#include "worker/bench/suite.h"

namespace bydiv::bench {

// Multiply-adds per second.
struct Peaks {
  double fp64 = 0;
  double integer = 0;       // 32 x 32 bits, the low half of the product
  double wide_integer = 0;  // 32 x 32 bits, all 64 of the product
};

// Measures the device's highest rates of multiply-adds, and adds them to the suite's report.
Peaks measure_peaks(Suite& suite);

}  // namespace bydiv::bench
