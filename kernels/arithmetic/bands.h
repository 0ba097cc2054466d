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
    {Form::kOneLimb, 27, 50},      {Form::kMixed64, 50, 64, 13},   {Form::kMixed76, 64, 76, 25},
    {Form::kMixed81, 76, 81, 30},  {Form::kWide, 81, 84, 34},      {Form::kWide, 84, 87, 37},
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

constexpr bool is_mixed(Form form) { return form >= Form::kMixed64 && form <= Form::kMixed81; }

// A CPU's vectors take integer and FP64 work through the same pipes, so mixing gains them nothing.
constexpr Band for_vectors(const Band& band) {
  if (!is_mixed(band.form)) return band;
  const Band narrow{Form::kNarrow, band.low_bits, band.high_bits, band.split_bits};
  return two_limbs_are_exact(narrow)
             ? narrow
             : Band{Form::kWide, band.low_bits, band.high_bits, band.split_bits + 1};
}

constexpr bool is_exact(const Band& band) {
  if (band.form == Form::kOneLimb) return band.high_bits <= OneLimbSetup::kMaxBits;
  if (is_mixed(band.form)) return mixed_is_exact(band);
  if (band.form == Form::kNarrow || band.form == Form::kWide) return two_limbs_are_exact(band);
  return band.high_bits <= montgomery_max_bits(montgomery_limbs(band.form));
}

template <size_t kCount>
constexpr bool cover_exactly(const Band (&bands)[kCount]) {
  int covered = 0;
  for (const Band& band : bands) {
    if (band.low_bits != covered || !is_exact(band) || !is_exact(for_vectors(band))) return false;
    covered = band.high_bits;
  }
  return covered == 128;
}
static_assert(cover_exactly(kFp64Bands) && cover_exactly(kIntegerBands));

// Calls visit(std::type_identity<Ladder>) with the ladder of that form, which is one of a table.
template <class Real, class Visit>
decltype(auto) with_ladder(Form form, const Visit& visit) {
  switch (form) {
    case Form::kOneLimb:
      return visit(std::type_identity<OneLimbLadder<Real>>{});
    case Form::kMixed64:
      return visit(std::type_identity<MixedLadder<Real, 13>>{});
    case Form::kMixed76:
      return visit(std::type_identity<MixedLadder<Real, 25>>{});
    case Form::kMixed81:
      return visit(std::type_identity<MixedLadder<Real, 30>>{});
    case Form::kWide:
      return visit(std::type_identity<WideLadder<Real>>{});
    case Form::kMontgomery2:
      return visit(std::type_identity<MontgomeryLadder<2>>{});
    case Form::kMontgomery3:
      return visit(std::type_identity<MontgomeryLadder<3>>{});
    case Form::kMontgomery4:
      return visit(std::type_identity<MontgomeryLadder<4>>{});
    default:
      assert(form == Form::kMontgomery5);
      return visit(std::type_identity<MontgomeryLadder<5>>{});
  }
}

}  // namespace bydiv
