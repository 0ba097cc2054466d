// Numbers as users write and read them. Every number that comes in as text is parsed here.
#pragma once

#include <string>
#include <string_view>

#include "common/math/u256.h"

namespace bydiv {

// Parses 1000000, 1_000_000, 1e6, 4.1e9, 332M, 1.2T, 2^20 or 2^20-1, exactly. Leading zeros are
// decimal. Throws InputError, naming the value as `what`, if it is malformed, negative, fractional
// or above `max`.
[[nodiscard]] u256 parse_number(std::string_view text, std::string_view what, u256 max = kMaxU256);

// Parses LO:HI with both ends included. `max` is 2^n - 1 for some n > 1, and HI may also be 2^n,
// which stands for `max`: no range loses a prime by that. Throws InputError, also if LO > HI.
[[nodiscard]] Interval<u256> parse_interval(std::string_view text, std::string_view what,
                                            u256 max = kMaxU256);

}  // namespace bydiv
