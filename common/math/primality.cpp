#include "common/math/primality.h"

#include <cmath>
#include <primesieve.hpp>
#include <span>

#include "common/math/big.h"
#include "common/math/modular.h"
#include "common/math/odd_power.h"

namespace bydiv {
namespace {

// The Miller-Rabin test, for odd n > 2.
bool is_strong_probable_prime(u64 n, u64 base) {
  if (base % n == 0) return true;
  const int twos = std::countr_zero(n - 1);
  u64 x = pow_mod_odd(base, (n - 1) >> twos, n);
  if (x == 1) return true;
  for (int i = 1; i < twos && x != n - 1; ++i) x = MulMod64(x, x, n);
  return x == n - 1;
}

bool is_prime_64(u64 n) {
  for (const u64 small : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
    if (n % small == 0) return n == small;
  }
  if (n < 41 * 41) return n > 1;
  // No composite passes Jaeschke's three bases below 4,759,123,141, or Sinclair's seven below 2^64.
  static constexpr u64 kFewBases[] = {2, 7, 61};
  static constexpr u64 kAllBases[] = {2, 325, 9375, 28178, 450775, 9780504, 1795265022};
  const auto bases = n < 4'759'123'141 ? std::span<const u64>(kFewBases) : kAllBases;
  return std::ranges::all_of(bases, [n](u64 base) { return is_strong_probable_prime(n, base); });
}

}  // namespace

bool is_prime(const u256& n) {
  if (n <= kMaxU64) return is_prime_64(static_cast<u64>(n));
  return is_big_prime(to_big(n));
}

bool is_big_prime(const mpz_class& n) {
  if (mpz_size(n.get_mpz_t()) <= 1) return is_prime(from_big(n));
  constexpr int kBailliePswOnly = 24;  // GMP adds a Miller-Rabin round for each one above 24
  return mpz_probab_prime_p(n.get_mpz_t(), kBailliePswOnly) != 0;
}

std::vector<u64> primes_in(Interval<u64> span) {
  std::vector<u64> primes;
  // A sieve first needs every prime below the square root. A short span is quicker tested.
  constexpr double kTestCostInSieveSteps = 200;
  if (span.size() * kTestCostInSieveSteps < std::sqrt(static_cast<double>(span.last))) {
    for (u64 n = span.first;; ++n) {
      if (is_prime_64(n)) primes.push_back(n);
      if (n == span.last) return primes;
    }
  }
  // primesieve throws when asked to look past the last prime below 2^64.
  constexpr u64 kLastPrime = kMaxU64 - 58;
  if (span.first < kLastPrime) {
    primesieve::generate_primes(span.first, std::min(span.last, kLastPrime - 1), &primes);
  }
  if (span.contains(kLastPrime)) primes.push_back(kLastPrime);
  return primes;
}

std::optional<u64> count_primes(Interval<u64> span) {
  constexpr double kMostListed = 1 << 20;
  constexpr double kMostSieved = 0x1p32;
  constexpr u64 kHighestSieved = u64{1} << 52;
  if (span.size() <= kMostListed) return primes_in(span).size();
  if (span.size() > kMostSieved || span.last > kHighestSieved) return std::nullopt;
  return primesieve::count_primes(span.first, span.last);
}

std::optional<u64> first_composite(std::span<const u64> list) {
  constexpr u64 kMaxSievedGap = 500;
  constexpr size_t kStride = 16'384;
  constexpr u64 kMaxSieved = u64{1} << 48;
  while (!list.empty()) {
    const auto some = list.first(std::min(list.size(), kStride));
    list = list.subspan(some.size());
    const bool dense =
        some.back() < kMaxSieved && some.back() - some.front() < kMaxSievedGap * (some.size() - 1);
    if (dense && std::ranges::includes(primes_in({some.front(), some.back()}), some)) continue;
    const auto found = std::ranges::find_if_not(some, is_prime_64);
    if (found != some.end()) return *found;
  }
  return std::nullopt;
}

}  // namespace bydiv
