#include "common/verifier.h"

#include <gtest/gtest.h>

#include "common/math/numbers.h"

namespace bydiv {
namespace {

TEST(Verifier, AFactorDividesIsPrimeAndIsProper) {
  EXPECT_EQ(check_factor({11, 23}), Verdict::kValid);
  EXPECT_EQ(check_factor({6, 3}), Verdict::kValid);
  EXPECT_EQ(check_factor({51332417, parse_number("297892586972172587537", "q")}), Verdict::kValid);
  EXPECT_EQ(check_factor({11, 2047}), Verdict::kNotProper);
  EXPECT_EQ(check_factor({13, 8191}), Verdict::kNotProper);
  EXPECT_EQ(check_factor({29, 233 * 1103}), Verdict::kNotPrime);
  EXPECT_EQ(check_factor({30740051, 11175258286831664177U}), Verdict::kDoesNotDivide);
  EXPECT_EQ(check_factor({11, 1}), Verdict::kDoesNotDivide);
  EXPECT_EQ(check_factor({11, 0}), Verdict::kDoesNotDivide);
}

TEST(Verifier, AFactorLiesInItsBlock) {
  const auto judge = [](const Range& range, u256 q) {
    return check_factor({Exponents::one(29), range}, {29, q});
  };
  EXPECT_EQ(judge(Range::bits(7, 8), 233), Verdict::kValid);
  EXPECT_EQ(judge(Range::bits(8, 30), 233), Verdict::kOutsideBlock);
  EXPECT_EQ(judge({Range::Axis::kK, {4, 4}}, 233), Verdict::kValid);
  EXPECT_EQ(judge({Range::Axis::kK, {5, 9}}, 233), Verdict::kOutsideBlock);
  EXPECT_EQ(judge(Range::bits(1, 30), 233 * 1103), Verdict::kNotPrime);
  EXPECT_EQ(check_factor({Exponents::one(29), Range::bits(1, 9)}, {11, 23}),
            Verdict::kOutsideBlock);
}

TEST(Verifier, AWitnessHasASmallResidue) {
  const Block block{Exponents::one(11), Range::bits(1, 20)};
  EXPECT_EQ(check_witness(block, {11, 199}, 1), Verdict::kValid);  // 2^11 mod 199 = 58
  EXPECT_EQ(check_witness(block, {11, 199}, 2), Verdict::kNotWitness);
  EXPECT_EQ(check_witness(block, {11, 67}, 0), Verdict::kNotWitness);  // 3 mod 8
  EXPECT_EQ(check_witness(block, {11, 111}, 0), Verdict::kNotPrime);
  EXPECT_EQ(check_witness(block, {11, 193}, 0), Verdict::kOutsideBlock);
  EXPECT_EQ(check_witness(block, {11, 23}, kNoWitnesses), Verdict::kNotWitness);
}

TEST(Verifier, AFactorIsAWitnessExactlyWhereItsResidueSaysSo) {
  int witnesses = 0;
  for (const Form form : {Form::kMersenne, Form::kComposite, Form::kWagstaff, Form::kFermat}) {
    const Block block{{{3, form == Form::kFermat ? 12U : 300U}}, Range::bits(1, 11), form};
    for (const u64 exponent : list_exponents(block)) {
      for (u64 q = 3; q < 2048; q += 2) {
        if (check_factor(block, {exponent, q}) != Verdict::kValid) continue;
        for (const int level : {0, 1, 4, 5, 9, 10, 11, 127, kNoWitnesses}) {
          const bool witness = check_witness(block, {exponent, q}, level) == Verdict::kValid;
          EXPECT_EQ(factor_is_witness(form, {exponent, q}, level), witness) << exponent << ' ' << q;
          witnesses += witness ? 1 : 0;
        }
      }
    }
  }
  EXPECT_GT(witnesses, 100);
}

}  // namespace
}  // namespace bydiv
