#pragma once

namespace bydiv {

// The largest relative errors of the first GPU's approximate reciprocals, over every mantissa that
// they look at.
struct ReciprocalErrors {
  double of_double;
  double of_float;
};
ReciprocalErrors measure_reciprocal_errors();

}  // namespace bydiv
