#include "common/form.h"

#include <fmt/format.h>

#include <array>

#include "common/math/modular.h"
#include "common/math/primality.h"

namespace bydiv {
namespace {

struct Traits {
  std::string_view word;
  std::string_view prefix;  // of a number's name
  Interval<u64> exponents;
  unsigned classes_mod_8;  // bit c is set if a factor can be c mod 8
};

const Traits& traits_of(Form form) {
  static constexpr std::array<Traits, Form::kKinds> kTraits{{
      {"mersenne", "M", {2, kMaxU64}, 0b1000'0010},
      {"mersenne", "M", {2, kMaxU64}, 0b1010'1010},
      {"wagstaff", "W", {3, kMaxU64}, 0b0000'1010},
      {"double-mersenne", "MM", {89, 127}, 0b1000'0010},
      {"fermat", "F", {3, kMaxDivisorBits - 1}, 0b0000'0010},
  }};
  return kTraits.at(form.kind());
}

// The m for which q divides 2^(2^m) + 1, given a q > 1 that divides one with m < n; otherwise n.
u64 fermat_index(const u256& q, u64 n) {
  u64 m = 0;
  while (m < n && pow2_mod(u256{1} << static_cast<int>(m), q) != q - 1) ++m;
  return m;
}

}  // namespace

std::string_view Form::word() const { return traits_of(*this).word; }

Interval<u64> Form::exponent_limits() const { return traits_of(*this).exponents; }

bool Form::takes_listed(u64 exponent) const {
  if (kind_ == kDoubleMersenne) return exponent == 89 || exponent == 107 || exponent == 127;
  return exponent_limits().contains(exponent);
}

bool Form::takes_exponent(u64 exponent) const {
  return takes_listed(exponent) && (!prime_exponents() || is_prime(exponent));
}

u256 Form::step(u64 exponent) const {
  return kind_ == kFermat || kind_ == kDoubleMersenne ? power(exponent) << 1 : u128{exponent} * 2;
}

u256 Form::divisor(const u256& k, u64 exponent) const {
  const u256 gap = step(exponent);
  const bool fits = bit_length(k) + bit_length(gap) < 256 || k <= last_k(kMaxU256, exponent);
  return fits ? k * gap + 1 : kMaxU256;
}

std::optional<u256> Form::k_of(const u256& q, u64 exponent) const {
  const u256 k = last_k(q, exponent);
  const bool taken = k * step(exponent) + 1 == q && (!odd_k_only() || k.word(0) % 2 == 1);
  return taken ? std::optional(k) : std::nullopt;
}

bool Form::allows_mod_8(const u256& q) const {
  return (traits_of(*this).classes_mod_8 >> q.word(0) % 8 & 1) != 0;
}

u256 Form::power(u64 exponent) const {
  if (kind_ == kDoubleMersenne) return u256::ones(static_cast<int>(exponent));
  return kind_ == kFermat ? u256{1} << static_cast<int>(exponent - 1) : exponent;
}

u256 Form::residue(const u256& q, u64 exponent) const {
  const u256 plain = pow2_mod(power(exponent), q);
  return tests_minus_one() && plain != 0 ? q - plain : plain;
}

bool Form::divides(const u256& q, u64 exponent) const {
  if (exponent == 0 || q < 3) return false;
  if (family() != kMersenne && !takes_listed(exponent)) return false;
  // 3 divides every 2^p + 1, and a Wagstaff number has that 3 taken out.
  if (kind_ == kWagstaff && q == 3) return exponent % 6 == 3;
  return residue(q, exponent) == 1;
}

bool Form::is_the_number(const u256& q, u64 exponent) const {
  if (kind_ != kFermat) return q == value(exponent);
  const u64 m = fermat_index(q, exponent);
  return m < 8 && q == (u256{1} << (1 << m)) + 1;
}

std::optional<u256> Form::value(u64 exponent) const {
  if (kind_ == kFermat || kind_ == kDoubleMersenne || exponent > 256) return std::nullopt;
  const u256 mersenne = u256::ones(static_cast<int>(exponent));
  return kind_ == kWagstaff ? mersenne / 3 + 1 : mersenne;
}

std::string Form::name(u64 exponent) const {
  if (kind_ == kFermat) return fmt::format("k*2^{}+1", exponent);
  return fmt::format("{}{}", traits_of(*this).prefix, exponent);
}

std::string Form::number_of(const u256& q, u64 exponent) const {
  return fmt::format("{}{}", traits_of(*this).prefix,
                     kind_ == kFermat ? fermat_index(q, exponent) : exponent);
}

u256 Form::shown_exponent(const u256& q, u64 exponent) const {
  return kind_ == kFermat ? fermat_index(q, exponent) : power(exponent);
}

}  // namespace bydiv
