#include "kernels/sieve/tables.h"

#include <primesieve.hpp>

namespace bydiv {
namespace {

// The groups of primes that share a pattern. 3, 5, 7 and 11 each have their own: a pattern is
// switched off when the wheel or the exponent shares a factor with it, and those four are in most
// wheels.
constexpr u32 kPatternPrimes[kPatternCount][3] = {
    {3},      {5},      {7},      {11},     {13, 17, 19}, {23, 29, 31}, {37, 41},   {43, 47},
    {53, 59}, {61, 67}, {71, 73}, {79, 83}, {89, 97},     {101, 103},   {107, 109}, {113, 127}};
constexpr u32 kLastPatternPrime = 127;

u32 pattern_period(int pattern) {
  u32 product = 1;
  for (const u32 prime : kPatternPrimes[pattern]) product *= std::max(prime, 1U);
  return product;
}

Patterns make_patterns() {
  Patterns patterns;
  patterns.words.resize(kMaxTileBits / 64);
  for (int pattern = 0; pattern < kPatternCount; ++pattern) {
    const size_t begin = patterns.words.size();
    const size_t words = 2 * (pattern_period(pattern) + kMaxTileBits / kQuadBits);
    patterns.first_quad[pattern] = static_cast<u32>(begin / 2);
    patterns.words.resize(begin + words);
    for (const u32 prime : kPatternPrimes[pattern]) {
      if (prime == 0) continue;
      std::vector<u64> period(prime);
      for (u32 bit = 0; bit < 64 * prime; bit += prime) period[bit / 64] |= u64{1} << bit % 64;
      for (size_t word = 0, at = 0; word < words; ++word, at = at + 1 == prime ? 0 : at + 1) {
        patterns.words[begin + word] |= period[at];
      }
    }
  }
  return patterns;
}

}  // namespace

const Patterns& sieve_patterns() {
  static const Patterns patterns = make_patterns();
  return patterns;
}

std::span<const u32> SieveModuli::up_to(u32 limit) {
  if (limit < kLastPatternPrime) return {};
  if (moduli_.empty()) {
    for (int i = 0; i < kPatternCount; ++i) moduli_.push_back(pattern_period(i));
    limit_ = kLastPatternPrime;
  }
  if (limit > limit_) {
    primesieve::generate_primes(limit_ + 1, limit, &moduli_);
    limit_ = limit;
  }
  return std::span(moduli_).first(moduli_up_to(moduli_, limit));
}

u32 moduli_up_to(std::span<const u32> moduli, u32 limit) {
  if (moduli.empty()) return 0;
  return static_cast<u32>(std::upper_bound(moduli.begin() + kPatternCount, moduli.end(), limit) -
                          moduli.begin());
}

}  // namespace bydiv
