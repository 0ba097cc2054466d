#pragma once

#include <fmt/format.h>

#include <string>

#include "common/math/big.h"

namespace bydiv {

// A number of any size in the form of sql.h, to be bound to a column with INTEGER affinity. From
// 2^128 on, it is its digits after two or more 'x': one more for each digit, which keeps the order.
// From 2^256 on, which only imported factors reach, it can be read back only as text.
[[nodiscard]] inline std::string stored_number(const mpz_class& value) {
  if (!fits_u128(value)) {
    const std::string digits = value.get_str();
    return std::string(digits.size() - 37, 'x') + digits;
  }
  const u128 low = from_big(value).low();
  return bit_length(low) < 64 ? fmt::to_string(low) : fmt::format("x{:039}", low);
}

}  // namespace bydiv
