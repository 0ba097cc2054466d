#include "common/cost.h"

#include <gtest/gtest.h>

namespace bydiv {
namespace {

TEST(Cost, GhzDaysFollowTheGimpsFormula) {
  EXPECT_NEAR(ghz_days({Exponents::one(81144083), Range::bits(78, 79)}), 754.419571, 1e-5);
  EXPECT_NEAR(ghz_days({Exponents::one(86000063), Range::bits(1, 67)}), 0.345510, 1e-6);
}

TEST(Cost, EstimatesAreCloseToExactSums) {
  Block block{{{2, 3'000'000}}, Range::bits(30, 50)};
  const std::vector<u64> primes = list_exponents(block);
  double exact = 0;
  for (const u64 p : primes) exact += k_interval(block.range, p, block.form)->size();
  EXPECT_NEAR(exponent_count(block) / static_cast<double>(primes.size()), 1, 0.02);
  EXPECT_NEAR(k_count(block) / exact, 1, 0.02);
  block.exponents = Exponents::list(primes);
  EXPECT_NEAR(k_count(block) / exact, 1, 0.02);
}

TEST(Cost, PrefixesFillTheirBudget) {
  const std::pair<Task, Cut> cases[] = {
      {{{Exponents::one(140000041), Range::bits(75, 128)}}, Cut::kRange},
      {{{{{3'000'000'000, kMaxU64}}, Range::bits(1, 56)}}, Cut::kExponents},
      {{{{{1000, 20000}}, Range::bits(31, 64), Form::kComposite}, Method::kStepper}, Cut::kRange},
  };
  for (const auto& [task, cut] : cases) {
    const Interval<u256> part{extent(task.block, cut).first, prefix_last(task, cut, {1e11})};
    EXPECT_NEAR(cost(piece(task.block, cut, part), task.method), 0.99e11, 0.01e11);
    EXPECT_LT(prefix_last(task, cut, {0}) - part.first, 20U);
  }
}

TEST(Cost, PrefixesRespectTheHitBudget) {
  const Task task{{Exponents::one(140000041), Range::bits(60, 70)}, Method::kLadder, 4};
  const Interval<u256> part{u256{1} << 60, prefix_last(task, Cut::kRange, {1e20, 1000})};
  EXPECT_NEAR(expected_hits({piece(task.block, Cut::kRange, part), task.method, 4}), 995, 5);
}

TEST(Cost, TheLadderIsCheaperUnlessOnlyTheStepperFits) {
  EXPECT_EQ(cheaper_method({{{1000, 20000}}, Range::bits(31, 32)}), Method::kLadder);
  EXPECT_EQ(cheaper_method({{{1000, 20000}}, Range::bits(31, 32), Form::kComposite}),
            Method::kStepper);
}

// Measured on a CPU, a k of these takes 1.6 and 20 times as long as one of level-76.
TEST(Cost, AllowsForTheSlowLaddersOfTinyAndHugeExponents) {
  const auto per_k = [](const Block& block) {
    return cost(block, Method::kLadder) / k_count(block);
  };
  EXPECT_GT(per_k({Exponents::one(127), Range::bits(1, 37)}), 1.6 / 3);
  EXPECT_GT(per_k({Exponents::one(kMaxU64 - 58), {Range::Axis::kK, {1, 100'000'000}}}), 20.0 / 3);
}

}  // namespace
}  // namespace bydiv
