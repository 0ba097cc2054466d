// The GPU stepper's arithmetic on the host.
#include <gtest/gtest.h>

#include "kernels/host/walk.h"
#include "tests/kernels/reference.h"

namespace bydiv {
namespace {

template <class Modulus>
void multiply_and_shift(int max_bits) {
  Dice dice(5);
  for (int round = 0; round < 100000; ++round) {
    const auto q = static_cast<u64>(dice.edgy({2, all_ones(dice.between(2, max_bits))}));
    const auto a = static_cast<u64>(dice.edgy({0, q - 1}));
    const auto b = static_cast<u64>(dice.edgy({0, q - 1}));
    const int bits = dice.between(1, 63);
    const Modulus modulus(q);
    u64 product = modulus.encode(a);
    u64 shifted = product;
    modulus.multiply(product, modulus.encode(b));
    modulus.shift(shifted, bits);
    ASSERT_EQ(modulus.decode(product), MulMod64(a, b, q));
    ASSERT_EQ(modulus.decode(shifted), MulMod64(a, u64{1} << bits, q));
  }
}

TEST(CachedModulus, MultipliesAndShiftsLikeMulMod64) {
  multiply_and_shift<Modulus32>(32);
  multiply_and_shift<Modulus64>(64);
}

TEST(CachedModulus, BothKindsOfWindowGivePowersOfTwo) {
  Dice dice(6);
  for (int round = 0; round < 10000; ++round) {
    const auto q = static_cast<u64>(dice.edgy({2, all_ones(dice.between(2, 64))}));
    const auto exponent = static_cast<u64>(dice.edgy({1, all_ones(dice.between(1, 64))}));
    const int window_bits = dice.between(1, kMaxOddPowerWindowBits);
    const Modulus64 modulus(q);
    u64 powers[kMaxOddPowers];
    ComputeWindowedOddPower(modulus, window_bits, powers);
    const mpz_class expected = gmp_pow2(exponent, q);
    ASSERT_EQ(modulus.decode(pow2_by_shifts(modulus, exponent)), expected);
    ASSERT_EQ(modulus.decode(pow2_by_table(modulus, window_bits, powers, exponent)), expected);
  }
}

TEST(Stepper, LandingsAnswerForEveryExponent) {
  Dice dice(7);
  size_t hits = 0;
  for (int round = 0; round < 600; ++round) {
    // Divisors near a power of two have many small residues.
    const int bits = dice.between(2, 64);
    const u64 q = static_cast<u64>(dice.edgy(narrow(Range::bits(bits - 1, bits).span))) | 1;
    const int witness_bits = dice.between(0, 1) == 0 ? dice.between(0, 70) : kNoWitnesses;
    std::vector<u64> exponents{kFirstCompositeWitnessExponent + dice.between(0, 100)};
    const int widest_gap = 1 << dice.between(0, 12);
    while (exponents.size() < 300)
      exponents.push_back(exponents.back() + dice.between(1, widest_gap));

    std::vector<u64> expected;
    for (const u64 n : exponents) {
      const mpz_class residue = Pow2ModWindowed(n, q);
      if (residue == 1 || residue << witness_bits < q) expected.push_back(n);
    }
    const WalkPlan plan(exponents, q, witness_bits, true);
    std::vector<u64> reported;
    step_residues<Modulus64>(plan.walk(plan.landings().data()), q,
                             [&](u64 n) { reported.push_back(n); });
    std::ranges::sort(reported);
    ASSERT_EQ(reported, expected) << q;
    hits += bits > 20 && witness_bits > 20 ? expected.size() : 0;
  }
  EXPECT_GT(hits, 100U) << "too few hits lay between landings";
}

}  // namespace
}  // namespace bydiv
