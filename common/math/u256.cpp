#include "common/math/u256.h"

#include <stdexcept>

#include "common/math/big.h"

namespace bydiv {

u256 u256::from_double(double value) {
  return value < 0x1p128 ? u256(static_cast<u128>(value)) : from_big(mpz_class(value));
}

u256 u256::wide_quotient(const u256& a, const u256& b) { return from_big(to_big(a) / to_big(b)); }

u128 narrow(const u256& value) {
  if (value.high() != 0) throw std::out_of_range(fmt::format("{} is not below 2^128", value));
  return value.low();
}

std::string to_decimal(const u256& value) {
  return value.high() == 0 ? fmt::to_string(value.low()) : to_big(value).get_str();
}

}  // namespace bydiv
