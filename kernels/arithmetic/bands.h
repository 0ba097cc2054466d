// Which ladder takes which divisors.
#pragma once

#include <type_traits>

#include "kernels/arithmetic/barrett.h"
#include "kernels/arithmetic/mixed.h"
#include "kernels/arithmetic/montgomery.h"
#include "kernels/arithmetic/one_limb.h"
#include "kernels/arithmetic/two_limbs.h"

namespace bydiv {

// Both tables also break at 2^8, 2^16 and 2^27, because a range is sieved only with the primes
// below its first divisor: a sieving prime can itself be a factor.
//
// Two doubles cannot hold more than 92 bits with room to reduce, and three would be no faster than
// integers. The Barrett ladder has two rows because a CPU's vectors change form between them.
inline constexpr Band kFp64Bands[] = {
    {LadderKind::kOneLimb, 0, 8},         {LadderKind::kOneLimb, 8, 16},
    {LadderKind::kOneLimb, 16, 27},       {LadderKind::kOneLimb, 27, 50},
    {LadderKind::kMixed64, 50, 64, 13},   {LadderKind::kBarrett, 64, 76, 25},
    {LadderKind::kBarrett, 76, 78, 30},   {LadderKind::kMixed81, 78, 81, 30},
    {LadderKind::kWide, 81, 84, 34},      {LadderKind::kWide, 84, 87, 37},
    {LadderKind::kWide, 87, 90, 40},      {LadderKind::kWide, 90, 91, 41},
    {LadderKind::kWide, 91, 92, 42},      {LadderKind::kMontgomery4, 92, 117},
    {LadderKind::kMontgomery5, 117, 128},
};
inline constexpr Band kIntegerBands[] = {
    {LadderKind::kMontgomery2, 0, 8},     {LadderKind::kMontgomery2, 8, 16},
    {LadderKind::kMontgomery2, 16, 27},   {LadderKind::kMontgomery2, 27, 57},
    {LadderKind::kMontgomery3, 57, 87},   {LadderKind::kMontgomery4, 87, 117},
    {LadderKind::kMontgomery5, 117, 128},
};

// Both arithmetics go on with these, from 2^128.
inline constexpr Band kWideBands[] = {
    {LadderKind::kMontgomery5, 128, 147, 0, true}, {LadderKind::kMontgomery6, 147, 171, 0, true},
    {LadderKind::kMontgomery7, 171, 200, 0, true}, {LadderKind::kMontgomery8, 200, 229, 0, true},
    {LadderKind::kMontgomery9, 229, 256, 0, true},
};

// These take the place of the first two tables when the power of 2 is too long for a word. Every
// divisor is larger than the power.
inline constexpr Band kLongPowerBands[] = {{LadderKind::kMontgomery4, 64, 117, 0, true},
                                           {LadderKind::kMontgomery5, 117, 128, 0, true}};

// The stepper has no use for a form. It takes narrower words below 2^32.
inline constexpr Band kStepperBands[] = {{{}, 0, 8}, {{}, 8, 16}, {{}, 16, 32}, {{}, 32, 64}};

constexpr int montgomery_limbs(LadderKind kind) {
  return static_cast<int>(kind) - static_cast<int>(LadderKind::kMontgomery2) + 2;
}

// Whether the ladder uses integer words beside its doubles.
constexpr bool uses_words(LadderKind kind) {
  return kind == LadderKind::kMixed64 || kind == LadderKind::kBarrett ||
         kind == LadderKind::kMixed81;
}

// A CPU's vectors take integer and FP64 work through the same pipes, so mixing gains them nothing.
constexpr Band for_vectors(const Band& band) {
  if (!uses_words(band.kind)) return band;
  const Band narrow{LadderKind::kNarrow, band.low_bits, band.high_bits, band.split_bits};
  return two_limbs_are_exact(narrow)
             ? narrow
             : Band{LadderKind::kWide, band.low_bits, band.high_bits, band.split_bits + 1};
}

constexpr bool is_exact(const Band& band) {
  if (band.kind == LadderKind::kOneLimb) return band.high_bits <= OneLimbSetup::kMaxBits;
  if (band.kind == LadderKind::kBarrett) return barrett_is_exact(band);
  if (uses_words(band.kind)) return mixed_is_exact(band);
  if (band.kind == LadderKind::kNarrow || band.kind == LadderKind::kWide)
    return two_limbs_are_exact(band);
  return band.high_bits <= montgomery_max_bits(montgomery_limbs(band.kind));
}

template <size_t kCount>
constexpr bool cover_exactly(const Band (&bands)[kCount], int low_bits, int high_bits) {
  int covered = low_bits;
  for (const Band& band : bands) {
    if (band.low_bits != covered || !is_exact(band) || !is_exact(for_vectors(band))) return false;
    covered = band.high_bits;
  }
  return covered == high_bits;
}
static_assert(cover_exactly(kFp64Bands, 0, 128) && cover_exactly(kIntegerBands, 0, 128));
static_assert(cover_exactly(kLongPowerBands, 64, 128));
static_assert(cover_exactly(kWideBands, 128, kMaxDivisorBits));

// Calls visit(std::type_identity<Ladder>) with the ladder of a band that is not wide.
template <class Real, class Visit>
decltype(auto) with_ladder(LadderKind kind, const Visit& visit) {
  switch (kind) {
    case LadderKind::kOneLimb:
      return visit(std::type_identity<OneLimbLadder<Real>>{});
    case LadderKind::kMixed64:
      return visit(std::type_identity<MixedLadder<Real, 13>>{});
    case LadderKind::kBarrett:
      return visit(std::type_identity<BarrettLadder<Real>>{});
    case LadderKind::kMixed81:
      return visit(std::type_identity<MixedLadder<Real, 30>>{});
    case LadderKind::kWide:
      return visit(std::type_identity<WideLadder<Real>>{});
    case LadderKind::kMontgomery2:
      return visit(std::type_identity<MontgomeryLadder<2>>{});
    case LadderKind::kMontgomery3:
      return visit(std::type_identity<MontgomeryLadder<3>>{});
    case LadderKind::kMontgomery4:
      return visit(std::type_identity<MontgomeryLadder<4>>{});
    default:
      assert(kind == LadderKind::kMontgomery5);
      return visit(std::type_identity<MontgomeryLadder<5>>{});
  }
}

// The same for a wide band.
template <class Visit>
decltype(auto) with_wide_ladder(LadderKind kind, const Visit& visit) {
  switch (kind) {
    case LadderKind::kMontgomery4:
      return visit(std::type_identity<MontgomeryLadder<4>>{});
    case LadderKind::kMontgomery5:
      return visit(std::type_identity<MontgomeryLadder<5>>{});
    case LadderKind::kMontgomery6:
      return visit(std::type_identity<MontgomeryLadder<6>>{});
    case LadderKind::kMontgomery7:
      return visit(std::type_identity<MontgomeryLadder<7>>{});
    case LadderKind::kMontgomery8:
      return visit(std::type_identity<MontgomeryLadder<8>>{});
    default:
      assert(kind == LadderKind::kMontgomery9);
      return visit(std::type_identity<MontgomeryLadder<9>>{});
  }
}

}  // namespace bydiv
