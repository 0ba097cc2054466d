// Points of secp256k1 and their sums, all computed by OpenSSL.
#pragma once

#include <vector>

#include "kernels/auxiliary/batch_add.h"

namespace bydiv::bench {

struct CurveCase {
  auxiliary::Point p;
  std::vector<auxiliary::Point> points, sums, differences;
};

// P = multiple * G, which is infinity for 0, and `count` >= 3 points. The first three are P, -P and
// infinity, and the rest are unrelated to P.
[[nodiscard]] CurveCase make_curve_case(u64 multiple, size_t count);

}  // namespace bydiv::bench
