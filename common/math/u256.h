// An unsigned integer of 256 bits, for divisors and for k. It behaves as the built-in unsigned
// types do: any of them converts to it, a cast converts back, and arithmetic wraps around.
#pragma once

#include <compare>
#include <concepts>
#include <string>

#include "common/math/integers.h"

#ifdef __CUDACC__
#define BYDIV_ALSO_ON_GPU __host__ __device__
#else
#include <fmt/format.h>
#define BYDIV_ALSO_ON_GPU
#endif

namespace bydiv {

// nvcc does not count the 128-bit types as integral.
template <class T>
concept BuiltinInteger = std::integral<T> || std::same_as<T, u128>;

class u256 {  // NOLINT(readability-identifier-naming): it is named like u64 and u128
 public:
  constexpr u256() = default;
  // Requires value >= 0.
  template <BuiltinInteger T>
  BYDIV_ALSO_ON_GPU constexpr u256(T value) : low_(static_cast<u128>(value)) {}

  // high * 2^128 + low.
  BYDIV_ALSO_ON_GPU static constexpr u256 of_halves(u128 high, u128 low) {
    u256 value(low);
    value.high_ = high;
    return value;
  }
  // 2^bits - 1, for 0 <= bits <= 256.
  static constexpr u256 ones(int bits) {
    return of_halves(bits > 128 ? all_ones(bits - 128) : 0, all_ones(bits));
  }
  // Rounds down. Requires 0 <= value < 2^256.
  [[nodiscard]] static u256 from_double(double value);

  [[nodiscard]] constexpr u128 low() const { return low_; }
  [[nodiscard]] constexpr u128 high() const { return high_; }
  // One of the four 64-bit words; word 0 is the lowest.
  [[nodiscard]] constexpr u64 word(int index) const {
    return static_cast<u64>((index < 2 ? low_ : high_) >> (index % 2 * 64));
  }

  template <BuiltinInteger T>
  requires(!std::same_as<T, bool>) explicit constexpr operator T() const {
    return static_cast<T>(low_);
  }
  explicit constexpr operator double() const {
    const auto low = static_cast<double>(low_);
    return high_ == 0 ? low : static_cast<double>(high_) * 0x1p128 + low;
  }

  friend constexpr bool operator==(const u256&, const u256&) = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes
  friend constexpr std::strong_ordering operator<=>(const u256&, const u256&) = default;

  friend constexpr u256 operator+(const u256& a, const u256& b) {
    const u128 low = a.low_ + b.low_;
    return of_halves(a.high_ + b.high_ + (low < a.low_ ? 1 : 0), low);
  }
  friend constexpr u256 operator-(const u256& a, const u256& b) {
    return of_halves(a.high_ - b.high_ - (a.low_ < b.low_ ? 1 : 0), a.low_ - b.low_);
  }
  friend constexpr u256 operator*(const u256& a, const u256& b) {
    const u128 a0 = a.word(0);
    const u128 a1 = a.word(1);
    return of_halves(a.high_ * b.low_ + a.low_ * b.high_ + a1 * b.word(1), a0 * b.word(0)) +
           (u256(a0 * b.word(1)) << 64) + (u256(a1 * b.word(0)) << 64);
  }
  friend u256 operator/(const u256& a, const u256& b) {
    return (a.high_ | b.high_) == 0 ? u256(a.low_ / b.low_) : wide_quotient(a, b);
  }
  friend u256 operator%(const u256& a, const u256& b) {
    return (a.high_ | b.high_) == 0 ? u256(a.low_ % b.low_) : a - wide_quotient(a, b) * b;
  }
  friend constexpr u256 operator|(const u256& a, const u256& b) {
    return of_halves(a.high_ | b.high_, a.low_ | b.low_);
  }
  friend constexpr u256 operator&(const u256& a, const u256& b) {
    return of_halves(a.high_ & b.high_, a.low_ & b.low_);
  }
  // Both shifts take 0 to 255 bits.
  constexpr u256 operator<<(int bits) const {
    if (bits >= 128) return of_halves(low_ << (bits - 128), 0);
    return bits == 0 ? *this : of_halves(high_ << bits | low_ >> (128 - bits), low_ << bits);
  }
  constexpr u256 operator>>(int bits) const {
    if (bits >= 128) return high_ >> (bits - 128);
    return bits == 0 ? *this : of_halves(high_ >> bits, low_ >> bits | high_ << (128 - bits));
  }

  constexpr u256& operator+=(const u256& other) { return *this = *this + other; }
  constexpr u256& operator-=(const u256& other) { return *this = *this - other; }
  constexpr u256& operator++() { return *this += 1; }
  constexpr u256& operator--() { return *this -= 1; }

 private:
  static u256 wide_quotient(const u256& a, const u256& b);

  u128 high_ = 0;  // first, so that the members compare in the order of the numbers
  u128 low_ = 0;
};

inline constexpr u256 kMaxU256 = u256::ones(256);

// The b with 2^(b-1) <= x < 2^b; 0 for 0.
constexpr int bit_length(const u256& x) {
  return x.high() != 0 ? 128 + bit_length(x.high()) : bit_length(x.low());
}

// The same numbers in 128 bits. Throws std::out_of_range if they do not fit.
[[nodiscard]] u128 narrow(const u256& value);
[[nodiscard]] inline Interval<u128> narrow(const Interval<u256>& span) {
  return {narrow(span.first), narrow(span.last)};
}

[[nodiscard]] std::string to_decimal(const u256& value);

}  // namespace bydiv

#ifndef __CUDACC__
template <>
struct fmt::formatter<bydiv::u256> : formatter<std::string_view> {
  auto format(const bydiv::u256& value, format_context& context) const {
    return formatter<std::string_view>::format(to_decimal(value), context);
  }
};
#endif
