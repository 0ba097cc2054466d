#pragma once

#include <fmt/format.h>

#include <string>

#include "common/math/big.h"
#include "common/wide_factor.h"

namespace bydiv {

// A number of any size in the form of sql.h, to be bound to a column with INTEGER affinity. From
// 2^128 on, it is its digits after two or more 'x': one more for each digit, which keeps the order.
// Only imported factors are that large, and only as text can they be read back.
[[nodiscard]] inline std::string stored_number(const mpz_class& value) {
  if (!fits_u128(value)) {
    const std::string digits = value.get_str();
    return std::string(digits.size() - 37, 'x') + digits;
  }
  const u128 narrow = from_big(value);
  return narrow >> 63 == 0 ? fmt::to_string(narrow) : fmt::format("x{:039}", narrow);
}

}  // namespace bydiv
