#include "formats/gimps/divisors.h"

#include <fmt/format.h>

#include <optional>

#include "common/base/errors.h"
#include "common/math/big.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "common/wide_factor.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Pollard's rho with Brent's cycle finding. Iterating x^power + c finds a prime q in about
// sqrt(q / gcd(power, q - 1)) steps, so with power = 2p in about sqrt(k).
std::optional<mpz_class> find_part(const mpz_class& n, const mpz_class& power) {
  // A step costs the square of the length; the budget holds the time about level.
  const size_t words = std::max<size_t>(mpz_size(n.get_mpz_t()), 4);
  size_t steps_left = (size_t{1} << 20) / (words * words);
  for (unsigned long c = 1; steps_left > 0; ++c) {
    mpz_class x = c + 1;
    mpz_class saved = x;
    mpz_class common = 1;
    for (size_t step = 1; common == 1 && steps_left > 0; ++step, --steps_left) {
      mpz_powm(x.get_mpz_t(), x.get_mpz_t(), power.get_mpz_t(), n.get_mpz_t());
      x += c;
      common = gcd(x - saved, n);
      if (std::has_single_bit(step)) saved = x;
    }
    if (common != 1 && common != n) return common;
  }
  return std::nullopt;
}

}  // namespace

mpz_class parse_divisor(std::string_view text, std::string_view what) {
  constexpr size_t kDigitsBelow2To128 = 38;
  if (text.size() <= kDigitsBelow2To128 || !all_digits(text)) {
    return to_big(parse_number(text, what));
  }
  if (text.size() > kMaxFactorDigits) {
    throw InputError(
        fmt::format("{} '{}' has more than {} digits", what, excerpt(text), kMaxFactorDigits));
  }
  return mpz_class(std::string(text), 10);
}

SplitDivisor split_divisor(u64 exponent, const mpz_class& divisor) {
  SplitDivisor split;
  std::vector<mpz_class> parts{divisor};
  while (!parts.empty()) {
    mpz_class n = std::move(parts.back());
    parts.pop_back();
    if (is_big_prime(n)) {
      split.primes.push_back(std::move(n));
    } else if (const auto part =
                   find_part(n, to_big(is_prime(exponent) ? u256{exponent} * 2 : 2))) {
      parts.insert(parts.end(), {*part, n / *part});
    } else {
      split.complete = false;
    }
  }
  std::sort(split.primes.begin(), split.primes.end());
  split.primes.erase(std::unique(split.primes.begin(), split.primes.end()), split.primes.end());
  return split;
}

}  // namespace bydiv
