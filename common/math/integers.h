// Fixed-width integers and closed intervals of them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

namespace bydiv {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u128 = unsigned __int128;
using i128 = __int128;

inline constexpr u64 kMaxU64 = ~u64{0};
inline constexpr u128 kMaxU128 = ~u128{0};

// The b with 2^(b-1) <= x < 2^b; 0 for 0.
constexpr int bit_length(u128 x) {
  const auto high = static_cast<u64>(x >> 64);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<u64>(x));
}

// 2^bits - 1, for 0 <= bits <= 128.
constexpr u128 all_ones(int bits) { return bits >= 128 ? kMaxU128 : (u128{1} << bits) - 1; }

// first <= x <= last, never empty. Closed, because exponents and divisors reach the very end of
// their words, where a half-open end would not fit.
template <class T>
struct Interval {
  T first;
  T last;

  [[nodiscard]] constexpr bool contains(T x) const { return first <= x && x <= last; }
  [[nodiscard]] constexpr double size() const { return static_cast<double>(last - first) + 1; }
  friend constexpr bool operator==(const Interval&, const Interval&) = default;
};

template <class T>
constexpr std::optional<Interval<T>> intersect(const Interval<T>& a, const Interval<T>& b) {
  const Interval<T> both{std::max(a.first, b.first), std::min(a.last, b.last)};
  return both.first <= both.last ? std::optional(both) : std::nullopt;
}

}  // namespace bydiv
