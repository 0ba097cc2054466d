#include "common/math/modular.h"

#include <gtest/gtest.h>

#include <random>

#include "common/math/big.h"
#include "common/math/odd_power.h"
#include "common/math/primality.h"

namespace bydiv {
namespace {

u128 gmp_power(u64 base, u64 exponent, u128 m) {
  mpz_class result = base;
  mpz_powm_ui(result.get_mpz_t(), result.get_mpz_t(), exponent, to_big(m).get_mpz_t());
  return from_big(result).low();
}

TEST(Modular, MulMod64IsExactAtTheExtremes) {
  const u64 edges[] = {1, 2, 0xffffffff, 0x100000000, kMaxU64 / 2, kMaxU64 - 1, kMaxU64};
  for (const u64 a : edges) {
    for (const u64 b : edges) {
      for (const u64 m : edges) EXPECT_EQ(MulMod64(a, b, m), from_big(mpz_class(a) * b % m));
    }
  }
}

TEST(Modular, PowersMatchGmpAtEveryWindowWidth) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 4000; ++i) {
    const u64 m = std::max<u64>(random() >> random() % 64, 1);
    const u64 exponent = random() >> random() % 64;
    const u64 base = random();
    const int window_bits = i % kMaxWindowBits + 1;
    OddPowers powers;
    InitializeStandardOddPowers(base, m, window_bits, powers);
    ASSERT_EQ(pow_mod_with_table(powers, window_bits, exponent, m), gmp_power(base, exponent, m));
    ASSERT_EQ(Pow2ModWindowed(exponent, m), gmp_power(2, exponent, m));
  }
}

TEST(Modular, PowersOfOddModuliMatchGmp) {
  std::mt19937_64 random(2);
  const u64 edges[] = {0, 1, 2, 3, kMaxU64 / 2, kMaxU64 / 2 + 1, kMaxU64 - 2, kMaxU64};
  const auto draw = [&] {
    return random() % 4 == 0 ? edges[random() % 8] : random() >> random() % 64;
  };
  for (int i = 0; i < 20000; ++i) {
    const u64 base = draw(), exponent = draw(), m = draw() | 1;
    ASSERT_EQ(pow_mod_odd(base, exponent, m), gmp_power(base, exponent, m));
    ASSERT_EQ(pow2_mod(exponent, m), gmp_power(2, exponent, m));
  }
}

TEST(Primality, RefusesPseudoprimes) {
  for (const u64 n : {0UL, 1UL, 2047UL, 18705UL, 1194649UL, 3215031751UL, 4759123141UL,
                      3825123056546413051UL, kMaxU64}) {
    EXPECT_FALSE(is_prime(n)) << n;
  }
  EXPECT_TRUE(is_prime(all_ones(127)));
  EXPECT_FALSE(is_prime(all_ones(67)));
}

TEST(Primality, ListsThePrimesThatGmpFinds) {
  const Interval<u64> spans[] = {
      {0, 5000}, {4759100000, 4759130000}, {4294967291, 4294967311}, {kMaxU64 - 3000, kMaxU64}};
  for (const Interval<u64> span : spans) {
    std::vector<u64> expected;
    for (u128 n = span.first; n <= span.last; ++n) {
      const bool prime = mpz_probab_prime_p(to_big(n).get_mpz_t(), 30) != 0;
      ASSERT_EQ(is_prime(n), prime);
      if (prime) expected.push_back(static_cast<u64>(n));
    }
    EXPECT_EQ(primes_in(span), expected);
  }
}

}  // namespace
}  // namespace bydiv
