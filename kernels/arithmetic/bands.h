// Which ladder takes which divisors.
#pragma once

#include <type_traits>

#include "kernels/arithmetic/mixed.h"
#include "kernels/arithmetic/montgomery.h"
#include "kernels/arithmetic/one_limb.h"
#include "kernels/arithmetic/two_limbs.h"

namespace bydiv {

// Both tables also break at 2^8, 2^16 and 2^27, because a range is sieved only with the primes
// below its first divisor: a sieving prime can itself be a factor.
//
// Two doubles cannot hold more than 92 bits with room to reduce, and three would be no faster than
// integers.
inline constexpr Band kFp64Bands[] = {
    {Form::kOneLimb, 0, 8},        {Form::kOneLimb, 8, 16},        {Form::kOneLimb, 16, 27},
    {Form::kOneLimb, 27, 50},      {Form::kMixed, 50, 64, 13},     {Form::kNarrow, 64, 76, 25},
    {Form::kWide, 76, 80, 30},     {Form::kWide, 80, 83, 33},      {Form::kWide, 83, 87, 37},
    {Form::kWide, 87, 90, 40},     {Form::kWide, 90, 91, 41},      {Form::kWide, 91, 92, 42},
    {Form::kMontgomery4, 92, 117}, {Form::kMontgomery5, 117, 128},
};
inline constexpr Band kIntegerBands[] = {
    {Form::kMontgomery2, 0, 8},     {Form::kMontgomery2, 8, 16},  {Form::kMontgomery2, 16, 27},
    {Form::kMontgomery2, 27, 57},   {Form::kMontgomery3, 57, 87}, {Form::kMontgomery4, 87, 117},
    {Form::kMontgomery5, 117, 128},
};

// The stepper has no use for a form. It takes narrower words below 2^32.
inline constexpr Band kStepperBands[] = {{{}, 0, 8}, {{}, 8, 16}, {{}, 16, 32}, {{}, 32, 64}};

constexpr int montgomery_limbs(Form form) {
  return static_cast<int>(form) - static_cast<int>(Form::kMontgomery2) + 2;
}

constexpr bool is_exact(const Band& band) {
  if (band.form == Form::kOneLimb) return band.high_bits <= OneLimbSetup::kMaxBits;
  if (band.form == Form::kMixed) {  // CPUs run the narrow form on it, which suits vectors better
    return band.low_bits >= MixedSetup::kMinBits && band.high_bits <= MixedSetup::kMaxBits &&
           band.split_bits == MixedSetup::kSplitBits &&
           two_limbs_are_exact({Form::kNarrow, band.low_bits, band.high_bits, band.split_bits});
  }
  if (band.form == Form::kNarrow || band.form == Form::kWide) return two_limbs_are_exact(band);
  return band.high_bits <= montgomery_max_bits(montgomery_limbs(band.form));
}

template <size_t kCount>
constexpr bool cover_exactly(const Band (&bands)[kCount]) {
  int covered = 0;
  for (const Band& band : bands) {
    if (band.low_bits != covered || !is_exact(band)) return false;
    covered = band.high_bits;
  }
  return covered == 128;
}
static_assert(cover_exactly(kFp64Bands) && cover_exactly(kIntegerBands));

// The split of the one band that has this form, or 0 if it has several or none.
constexpr int only_split_bits(Form form) {
  int bands = 0;
  int split_bits = 0;
  for (const Band& band : kFp64Bands) {
    if (band.form != form) continue;
    ++bands;
    split_bits = band.split_bits;
  }
  return bands == 1 ? split_bits : 0;
}

// Calls visit(std::type_identity<Ladder>) with the ladder of that form.
template <class Real, class Visit>
decltype(auto) with_ladder(Form form, const Visit& visit) {
  switch (form) {
    case Form::kOneLimb:
      return visit(std::type_identity<OneLimbLadder<Real>>{});
    case Form::kMixed:
      return visit(std::type_identity<MixedLadder<Real>>{});
    case Form::kNarrow:
      return visit(std::type_identity<NarrowLadder<Real>>{});
    case Form::kWide:
      return visit(std::type_identity<WideLadder<Real>>{});
    case Form::kMontgomery2:
      return visit(std::type_identity<MontgomeryLadder<2>>{});
    case Form::kMontgomery3:
      return visit(std::type_identity<MontgomeryLadder<3>>{});
    case Form::kMontgomery4:
      return visit(std::type_identity<MontgomeryLadder<4>>{});
    case Form::kMontgomery5:
      break;
  }
  return visit(std::type_identity<MontgomeryLadder<5>>{});
}

}  // namespace bydiv
