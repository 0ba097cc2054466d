#include "common/math/numbers.h"

#include <fmt/format.h>

#include <charconv>

#include "common/base/errors.h"
#include "common/math/big.h"

namespace bydiv {
namespace {

constexpr size_t kMaxNumberLength = 200;
constexpr unsigned long kMaxPower = 1000;  // anything above overflows; the cap keeps GMP quick

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

// Digits, with single underscores between them.
std::optional<mpz_class> read_digits(std::string_view text) {
  if (text.empty() || !is_decimal_digit(text.front()) || !is_decimal_digit(text.back()) ||
      text.find("__") != std::string_view::npos) {
    return std::nullopt;
  }
  std::string digits(text);
  std::erase(digits, '_');
  if (!std::ranges::all_of(digits, is_decimal_digit)) return std::nullopt;
  return mpz_class(digits, 10);
}

mpz_class capped_power(const mpz_class& base, const mpz_class& exponent) {
  mpz_class power;
  mpz_pow_ui(power.get_mpz_t(), base.get_mpz_t(),
             exponent > kMaxPower ? kMaxPower : exponent.get_ui());
  return power;
}

// BASE^POWER, BASE^POWER-N or BASE^POWER+N.
std::optional<mpq_class> read_power(std::string_view base_text, std::string_view rest) {
  const size_t sign = rest.find_first_of("+-");
  const auto base = read_digits(base_text);
  const auto exponent = read_digits(rest.substr(0, sign));
  const auto offset = read_digits(sign == std::string_view::npos ? "0" : rest.substr(sign + 1));
  if (!base || !exponent || !offset) return std::nullopt;
  const bool minus = sign != std::string_view::npos && rest[sign] == '-';
  return mpq_class(capped_power(*base, *exponent) + (minus ? -1 : 1) * *offset);
}

// MANTISSA * 10^POWER, where the mantissa may have a fraction.
std::optional<mpq_class> read_scientific(std::string_view mantissa, std::string_view power) {
  const size_t point = mantissa.find('.');
  const std::string_view decimals =
      point == std::string_view::npos ? "0" : mantissa.substr(point + 1);
  const auto whole = read_digits(mantissa.substr(0, point));
  const auto fraction = read_digits(decimals);
  const auto exponent = read_digits(power.starts_with('+') ? power.substr(1) : power);
  if (!whole || !fraction || !exponent) return std::nullopt;
  mpq_class value(*fraction, capped_power(10, std::ranges::count_if(decimals, is_decimal_digit)));
  value.canonicalize();
  return mpq_class((value + *whole) * capped_power(10, *exponent));
}

std::optional<mpq_class> read_value(std::string_view text) {
  // The letters for 10^3, 10^6 and so on to 10^15, each in both cases. E is taken by 1e6.
  constexpr std::string_view kMultiples = "kKmMgGtTpP";
  if (const size_t letter = kMultiples.find(text.empty() ? ' ' : text.back());
      letter != std::string_view::npos) {
    return read_scientific(text.substr(0, text.size() - 1), std::to_string(3 * (letter / 2 + 1)));
  }
  const size_t mark = text.find_first_of("^eE");
  if (mark == std::string_view::npos) {
    const auto digits = read_digits(text);
    return digits ? std::optional(mpq_class(*digits)) : std::nullopt;
  }
  return text[mark] == '^' ? read_power(text.substr(0, mark), text.substr(mark + 1))
                           : read_scientific(text.substr(0, mark), text.substr(mark + 1));
}

mpz_class parse_unbounded(std::string_view text, std::string_view what) {
  if (text.size() > kMaxNumberLength) {
    throw InputError(fmt::format("{} '{}...' is too large", what, text.substr(0, 40)));
  }
  const bool minus = text.starts_with('-');
  const auto value = read_value(text.substr(minus ? 1 : 0));
  if (!value) {
    throw InputError(fmt::format(
        "{} '{}' is not a whole number; write it like 1000000, 1_000_000, 1M, 1e6 or 2^20", what,
        text));
  }
  if (minus || *value < 0) throw InputError(fmt::format("{} '{}' is negative", what, text));
  if (value->get_den() != 1) {
    throw InputError(fmt::format("{} '{}' is not a whole number", what, text));
  }
  return value->get_num();
}

}  // namespace

u256 parse_number(std::string_view text, std::string_view what, u256 max) {
  // Files bring millions of plain numbers.
  u64 plain = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), plain);
  if (error == std::errc{} && end == text.data() + text.size() && plain <= max) return plain;

  const mpz_class value = parse_unbounded(text, what);
  if (value > to_big(max)) {
    const bool wide_mask = max >= 0xffffffff && max == u256::ones(bit_length(max));
    throw InputError(
        fmt::format("{} '{}' is too large: the limit is {}", what, text,
                    wide_mask ? fmt::format("2^{} - 1", bit_length(max)) : to_decimal(max)));
  }
  return from_big(value);
}

Interval<u256> parse_interval(std::string_view text, std::string_view what, u256 max) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    throw InputError(fmt::format("{} '{}' is not a range; write it as LO:HI", what, text));
  }
  const std::string_view high = text.substr(colon + 1);
  const u256 first = parse_number(text.substr(0, colon), what, max);
  const u256 last =
      parse_unbounded(high, what) == to_big(max) + 1 ? max : parse_number(high, what, max);
  if (first > last) {
    throw InputError(fmt::format("{} range '{}' is reversed: LO is above HI", what, text));
  }
  return {first, last};
}

}  // namespace bydiv
