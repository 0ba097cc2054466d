// Where a sieving modulus m strikes a progression of candidates.
//
// A window is a range of k for one exponent, and its candidates lie s apart: s = 2p for 2^p - 1.
// Its k fall into classes modulo a wheel W, and each class that can hold a factor is a run:
// q = first + s (offset + W j). Modulo m that is sW (phase + offset / W + j), so m divides q
// exactly where the bracket is 0.
#pragma once

#include <cassert>

#include "common/form.h"
#include "kernels/arithmetic/ladder.h"

namespace bydiv {

inline constexpr u32 kMaxSieveLimit = 1U << 27;
inline constexpr u32 kMaxWheel = 4620;

struct Window {
  Wide first;  // the q of its first k
  u64 exponent;
  Form::Kind form = Form::kMersenne;
};

struct Run {
  u32 window;
  u32 offset;  // below the wheel
  u32 length;  // at most kMaxProgressionLength
};

// Form::step(), for device code. In every form it is twice the power of 2 that the ladder takes.
BYDIV_HD Wide step_of(const Window& window) {
  const auto bits = static_cast<int>(window.exponent);
  if (window.form == Form::kFermat) return power_of_two_less(bits, 0);
  if (window.form == Form::kDoubleMersenne) return power_of_two_less(bits + 1, 2);
  return {u128{window.exponent} * 2};
}

// The candidates of a run in a band that is not wide.
BYDIV_HD Progression progression_of(const Window& window, const Run& run, u32 wheel,
                                    int witness_bits) {
  const u64 power =
      window.form == Form::kFermat ? u64{1} << (window.exponent - 1) : window.exponent;
  const u128 step = u128{power} * 2;
  return {window.first.low + step * run.offset, step * wheel, power, witness_bits,
          window.form == Form::kWagstaff};
}

// The same in a wide band. A stride that overflows belongs to a run of one candidate.
BYDIV_HD WideProgression wide_progression_of(const Window& window, const Run& run, u32 wheel,
                                             int witness_bits) {
  const Wide step = step_of(window);
  WideProgression progression{advanced(window.first, step, run.offset), advanced({0}, step, wheel),
                              static_cast<u64>(step.low >> 1), witness_bits,
                              window.form == Form::kWagstaff};
  if (floor_log2(step) > 64) {  // the power is 2^t - 1, or 2^t
    progression.exponent %= 2;
    progression.top_bit = floor_log2(step) - 1 + static_cast<int>(progression.exponent);
  }
  return progression;
}

// What one window needs of one modulus.
struct alignas(8) Root {
  u32 phase;
  u32 wheel_inverse;  // 0 if the modulus shares a factor with sW, and strikes nothing
};

// 1 / value mod m, or 0 if there is none. Requires value < m < 2^31.
BYDIV_HD u32 inverse_mod(u32 value, u32 m) {
  u32 previous = m;
  i32 previous_factor = 0;
  i32 factor = 1;
  while (value > 1) {
    const u32 quotient = previous / value;
    const u32 rest = previous - quotient * value;
    const i32 rest_factor = previous_factor - static_cast<i32>(quotient) * factor;
    previous = value;
    previous_factor = factor;
    value = rest;
    factor = rest_factor;
  }
  return value == 0 ? 0 : static_cast<u32>(factor) + (factor < 0 ? m : 0);
}

BYDIV_HD u32 narrow_remainder(u128 value, u32 m) {
  const auto high = static_cast<u64>(value >> 64);
  const auto low = static_cast<u64>(value);
  if (high == 0) return static_cast<u32>(low % m);
  const u64 upper = ((high % m) << 32 | low >> 32) % m;
  return static_cast<u32>((upper << 32 | static_cast<u32>(low)) % m);
}

BYDIV_HD u32 narrow_remainder(const Wide& value, u32 m) {
  if (value.high == 0) return narrow_remainder(value.low, m);
  const u128 upper =
      narrow_remainder(u128{narrow_remainder(value.high, m)} << 64 | value.low >> 64, m);
  return narrow_remainder(upper << 64 | static_cast<u64>(value.low), m);
}

BYDIV_HD Root root_of(const Window& window, u32 wheel, u32 m) {
  const u64 step = narrow_remainder(step_of(window), m);
  const u64 stride_inverse = inverse_mod(static_cast<u32>(step * wheel % m), m);
  return {static_cast<u32>(narrow_remainder(window.first, m) * stride_inverse % m),
          static_cast<u32>(step * stride_inverse % m)};
}

// The bracket at position j of a run, modulo m.
BYDIV_HD u32 phase_at(const Root& root, u32 m, u32 offset, u32 j) {
  return static_cast<u32>((u64{offset} * root.wheel_inverse + root.phase + j) % m);
}

// How far after position j the modulus first strikes: less than m.
BYDIV_HD u32 first_strike(const Root& root, u32 m, u32 offset, u32 j) {
  const u32 phase = phase_at(root, m, offset, j);
  return phase == 0 ? 0 : m - phase;
}

// first_strike() with no division or wide product, for m >= kQuickStrikeLimit. The quotient is
// below 2^19 and its estimate off by at most 2^-21 of it, so rounding leaves a rest within (-m, m).
inline constexpr u32 kQuickStrikeLimit = 1U << 10;
BYDIV_HD u32 quick_first_strike(const Root& root, u32 m, u32 offset, u32 j) {
  assert(m >= kQuickStrikeLimit && offset < kMaxWheel && j <= kMaxProgressionLength);
  const u32 base = root.phase + j;
  const float sum = ::fmaf(static_cast<float>(offset), static_cast<float>(root.wheel_inverse),
                           static_cast<float>(base));
  constexpr float kRounder = 0x1.8p23F;
  const float rounded = ::fmaf(sum, float_reciprocal(static_cast<float>(m)), kRounder);
  const u32 quotient = same_bits<u32>(rounded) - same_bits<u32>(kRounder);
  const u32 strike = quotient * m - (offset * root.wheel_inverse + base);
  return strike < strike + m ? strike : strike + m;
}

// The primes below 131 strike too often to be marked one by one. Each group of them has a pattern:
// bit i is set if i shares a factor with the group's product. That product is odd, so the pattern
// passes through every phase at the start of some 128-bit quad.
inline constexpr int kPatternCount = 16;
inline constexpr u32 kQuadBits = 128;

// The sieve works on tiles of a run, of at most this many bits.
inline constexpr u32 kMaxTileBits = 1U << 20;

// The table of patterns starts with a blank tile.
inline constexpr u32 kBlankQuad = 0;

// Where in the table a tile that starts at position j finds the pattern of m.
BYDIV_HD u32 pattern_quad(u32 first_quad, const Root& root, u32 m, u32 offset, u32 j) {
  if (root.wheel_inverse == 0) return kBlankQuad;
  u32 quad = phase_at(root, m, offset, j);
  for (u32 bits = kQuadBits; bits > 1; bits /= 2) quad = (quad + (quad % 2) * m) / 2;
  return first_quad + quad;
}

}  // namespace bydiv
