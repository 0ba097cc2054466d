#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "common/block.h"

namespace bydiv {

// What a line of a work file asks for: the factors of one number with 2^bit_lo <= q < 2^bit_hi, or
// with their k in a range.
struct Assignment {
  u64 exponent = 0;
  int bit_lo = 0;
  int bit_hi = 0;
  std::string id = {};                          // PrimeNet's: 32 upper-case hex digits, or empty
  std::vector<std::string> known_factors = {};  // in decimal, of any size, ascending
  // As the line names it: MM31 is kDoubleMersenne with the exponent 31, although its block() is
  // that of a Mersenne number.
  Form form = {};
  std::optional<Interval<u256>> k = {};  // if set, both bit levels are 0

  [[nodiscard]] Block block() const;

  friend bool operator==(const Assignment&, const Assignment&) = default;
  friend std::strong_ordering operator<=>(const Assignment& a, const Assignment& b);
};

// Throws InputError unless each known factor is a proper divisor of the number. A false one would
// be repeated in the result, and would keep any true factor that divides it from being reported.
void check_known_factors(const Assignment& work);

}  // namespace bydiv
