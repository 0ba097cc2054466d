#include "common/math/u256.h"

#include <gtest/gtest.h>

#include <random>

#include "common/math/big.h"

namespace bydiv {
namespace {

// Words of all zeros and all ones make carries and borrows run far.
u256 edgy_u256(std::mt19937_64& random) {
  u256 value;
  for (u64 words = random() % 4 + 1; words > 0; --words) {
    const u64 kind = random() % 4;
    value = value << 64 | (kind == 0 ? 0 : kind == 1 ? kMaxU64 : random());
  }
  return value;
}

TEST(U256, ComputesAsGmpDoesModulo2To256) {
  std::mt19937_64 random(1);
  const mpz_class modulus = mpz_class(1) << 256;
  for (int round = 0; round < 5000; ++round) {
    const u256 a = edgy_u256(random);
    const u256 b = edgy_u256(random);
    const mpz_class x = to_big(a);
    const mpz_class y = to_big(b);
    const int bits = static_cast<int>(random() % 256);
    ASSERT_EQ(to_big(a + b), (x + y) % modulus);
    ASSERT_EQ(to_big(a - b), (x + modulus - y) % modulus);
    ASSERT_EQ(to_big(a * b), x * y % modulus);
    ASSERT_EQ(to_big(a << bits), (x << bits) % modulus);
    ASSERT_EQ(to_big(a >> bits), x >> bits);
    ASSERT_EQ(a < b, x < y);
    ASSERT_EQ(fmt::format("{}", a), x.get_str());
    if (b == 0) continue;
    ASSERT_EQ(to_big(a / b), x / y);
    ASSERT_EQ(to_big(a % b), x % y);
    ASSERT_EQ(bit_length(b), static_cast<int>(mpz_sizeinbase(y.get_mpz_t(), 2)));
  }
}

TEST(U256, NarrowsOnlyWhatFits) {
  EXPECT_EQ(narrow(u256::ones(128)), kMaxU128);
  EXPECT_THROW((void)narrow(u256{1} << 128), std::out_of_range);
  EXPECT_EQ(u256::from_double(0x1.8p200), u256{3} << 199);
  EXPECT_EQ(static_cast<double>(u256{3} << 199), 0x1.8p200);
}

}  // namespace
}  // namespace bydiv
