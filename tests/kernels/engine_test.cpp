// One body of tests for every engine and arithmetic.
#include "kernels/engine.h"

#include <gmock/gmock.h>

#include <array>
#include <set>

#include "common/base/errors.h"
#include "kernels/arithmetic/bands.h"
#include "kernels/host/hits.h"
#include "tests/kernels/every_engine.h"
#include "tests/kernels/reference.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Engine : public EngineTest {};

TEST_P(Engine, ReportsEveryFactorWhateverTheHitBuffer) {
  remake({.hit_capacity = 2});
  EXPECT_THAT(factors(113, Range::bits(1, 30)), ElementsAre(3391, 23279, 65993, 1868569));
}

TEST_P(Engine, KeepsFactorsThatAreSievingPrimesAndDropsProducts) {
  EXPECT_THAT(factors(11, Range::bits(1, 12)), ElementsAre(23, 89));
  EXPECT_THAT(factors(29, Range::bits(1, 30)), ElementsAre(233, 1103, 2089));
  EXPECT_THAT(factors(13, Range::bits(1, 20)), IsEmpty());
}

TEST_P(Engine, FindsAFactorAtEverySieveDepthAndSplit) {
  for (const u32 limit : {1U, 126U, 127U, 131U, 1024U, 1031U, 8192U, 65536U, 1U << 20, 1U << 27}) {
    remake({.sieve_limit = limit});
    EXPECT_THAT(factors(86000063, Range::bits(1, 50)), ElementsAre(61920045361)) << limit;
    for (const u64 split : {359, 360, 361}) {
      EXPECT_EQ(factors(86000063, k_range(1, split)).size(), split >= 360 ? 1U : 0U);
      EXPECT_EQ(factors(86000063, k_range(split + 1, 9999)).size(), split < 360 ? 1U : 0U);
    }
  }
}

TEST_P(Engine, MatchesGmpOnBothSidesOfEveryWidthLimit) {
  Dice dice(8);
  std::vector<Band> bands(std::begin(kFp64Bands), std::end(kFp64Bands));
  bands.insert(bands.end(), std::begin(kIntegerBands), std::end(kIntegerBands));
  for (const Band& band : bands) {
    const u64 p = dice.prime(std::clamp(band.high_bits - 14, 2, dice.between(20, 64)));
    const u128 k = all_ones(band.high_bits) / 2 / p;
    const Range range = k_range(k - std::min<u128>(k - 1, 6000), k + 6000);
    EXPECT_GT(expect_like_gmp({{Exponents::one(p), range}, Method::kLadder, 1}), 0U);
  }
}

TEST_P(Engine, MatchesGmpOnRandomRangesAtEveryWidth) {
  Dice dice(9);
  size_t compared = 0;
  for (int bits = 4; bits <= 128; ++bits) {
    const u64 p = dice.prime(dice.between(2, std::min(bits - 2, 64)));
    const u128 k = dice.edgy(narrow(Range::bits(bits - 1, bits).span)) / 2 / p;
    const Range range = k_range(k, k + dice.up_to(4000));
    compared += expect_like_gmp({{Exponents::one(p), range}, Method::kLadder, dice.between(0, 4)});
  }
  EXPECT_GT(compared, 1000U);
}

TEST_P(Engine, MatchesGmpInEveryFormOnBothSidesOfEveryWidthLimit) {
  Dice dice(10);
  std::set<int> limits{64};
  for (const Band& band : kFp64Bands) limits.insert(band.high_bits);
  for (const Band& band : kIntegerBands) limits.insert(band.high_bits);
  for (const Band& band : kWideBands) limits.insert(band.high_bits);
  const auto compare = [&](Form form, u64 exponent, int bits) {
    SCOPED_TRACE(fmt::format("{} at {} bits", form.name(exponent), bits));
    constexpr u64 kEachSide = 1000;
    const u256 k = form.last_k(u256::ones(bits), exponent);
    if (k < 2 * kEachSide) return;
    // Level 0 makes every prime a witness, and level 2 shows that their residues are right.
    size_t compared = 0;
    for (const int level : {0, 2}) {
      const Block block{Exponents::one(exponent), k_range(k - kEachSide, k + kEachSide), form};
      compared += expect_like_gmp({block, Method::kLadder, level});
    }
    EXPECT_GT(compared, 0U);
  };
  for (const int bits : limits) {
    const auto prime = [&] { return dice.prime(std::clamp(bits - 14, 3, dice.between(20, 64))); };
    if (bits >= 128) compare(Form::kMersenne, prime(), bits);
    compare(Form::kWagstaff, prime(), bits);
    compare(Form::kDoubleMersenne, std::array{89, 107, 127}[dice.between(0, bits > 140 ? 2 : 0)],
            bits);
    compare(Form::kFermat, dice.between(3, std::max(bits - 12, 3)), bits);
  }
}

// At every n, and so on both sides of the longest power that a word holds, up to the last q there
// is.
TEST_P(Engine, MatchesGmpOnFermatNumbersAtEveryN) {
  const Block block{{{3, 255}}, k_range(1, 150), Form::kFermat};
  EXPECT_GT(expect_like_gmp({block, Method::kLadder, 1}), 200U);
}

TEST_P(Engine, DoesNotTakeAPrimeNumberForItsOwnFactor) {
  for (const u64 p : {5, 7, 61, 127, 199}) {
    const u256 number = (u256::ones(static_cast<int>(p)) + 2) / 3;
    const Range around{Range::Axis::kDivisor, {number - 5, number + 5}};
    const Findings found =
        search({{Exponents::one(p), around, Form::kWagstaff}, Method::kLadder, 3});
    EXPECT_THAT(found.factors, IsEmpty());
    EXPECT_THAT(found.witnesses, ElementsAre(Hit{p, number}));
  }
  EXPECT_THAT(search({{{{3, 16}}, k_range(1, 1), Form::kFermat}}).factors, IsEmpty());
}

TEST_P(Engine, MatchesGmpOnSweeps) {
  const Block blocks[] = {
      {{{2, 600}}, Range::bits(0, 18)},
      {{{4'000'000'000, 4'000'100'000}}, Range::bits(1, 37)},
      {{{kMaxU64 - 20'000, kMaxU64}}, k_range(1, 40)},
      {Exponents::list({3, 257, 65537, 4294967311, 2305843009213693951}), k_range(1, 5000)},
      {{{1000, 3000}, Exponents::Selection::kExceptListed, {1013, 1019}}, k_range(1, 3)},
      {{{3, 600}}, Range::bits(0, 18), Form::kWagstaff},
      {{{kMaxU64 - 20'000, kMaxU64}}, k_range(1, 40), Form::kWagstaff},
      {{{3, 40}}, Range::bits(0, 18), Form::kFermat},
      {{{1000, 1500}}, k_range(u256{1} << 200, (u256{1} << 200) + 300)},
  };
  for (const Block& block : blocks) EXPECT_GT(expect_like_gmp({block, Method::kLadder, 3}), 10U);
}

// Long enough for every part of the sieve, so the reference is an engine that hardly sieves.
TEST_P(Engine, WitnessesDoNotDependOnTheSieve) {
  const auto plain = make_cpu_engine({.arithmetic = Arithmetic::kFp64, .sieve_limit = 127});
  const u64 length = GetParam().gpu ? 3'000'000'000 : 30'000'000;
  for (const u128 k : {u128{200'000'000'000'000}, u128{1} << 52}) {
    const Task task{{Exponents::one(140000041), k_range(k, k + length)},
                    Method::kLadder,
                    bit_length(length) - 15};
    EXPECT_GT(expect_findings(task, plain->search(task, Arithmetic::kAuto)), 300U);
  }
}

// Long enough for a large wheel, and for primes that the sieve places by their roots.
TEST_P(Engine, WitnessesOfWideDivisorsAndOtherFormsDoNotDependOnTheSieve) {
  const auto plain = make_cpu_engine({.arithmetic = Arithmetic::kInteger, .sieve_limit = 1});
  const u64 length = GetParam().gpu ? 2'000'000 : 150'000;
  remake({.sieve_limit = 1 << 16});
  const auto from = [&](int bits) { return k_range(u256{1} << bits, (u256{1} << bits) + length); };
  for (const Block& block : {Block{Exponents::one(1009), from(200)},
                             Block{Exponents::one(1009), from(50), Form::kWagstaff},
                             Block{Exponents::one(89), from(50), Form::kDoubleMersenne},
                             Block{Exponents::one(33), from(40), Form::kFermat},
                             Block{Exponents::one(130), from(20), Form::kFermat}}) {
    const Task task{block, Method::kLadder, 2};
    EXPECT_GT(expect_findings(task, plain->search(task, Arithmetic::kAuto)), 100U);
  }
}

TEST_P(Engine, StepperGivesTheLaddersAnswersForPrimeExponents) {
  const Block blocks[] = {
      {{{2, 400}}, Range::bits(0, 17)},
      {{{100, 2000}}, k_range(3, 30)},
      {Exponents::list({3, 101, 10007}), {Range::Axis::kDivisor, {kMaxU64 - 900'000, kMaxU64}}},
  };
  for (const Block& block : blocks) EXPECT_GT(expect_like_gmp({block, Method::kStepper, 2}), 10U);
}

TEST_P(Engine, StepperMatchesTheHostStepperForAnyExponent) {
  const auto divisors = [](u128 first, u128 last) {
    return Range{Range::Axis::kDivisor, {first, last}};
  };
  const Exponents scattered = Exponents::list({6, 300, 364, 620, 100'000, kMaxU64 - 1, kMaxU64});
  const Task tasks[] = {
      {{{{2, 400}}, divisors(2, 70'000), Form::kComposite}, Method::kStepper, kNoWitnesses},
      {{{{1000, 3000}}, divisors(4'294'950'000, 4'294'980'000), Form::kComposite},
       Method::kStepper,
       14},
      {{scattered, divisors(2, 300'000), Form::kComposite}, Method::kStepper, 5},
      {{scattered, divisors(kMaxU64 - 100'000, kMaxU64), Form::kComposite}, Method::kStepper, 5},
  };
  for (const Task& task : tasks) EXPECT_GT(expect_findings(task, step_on_host(task)), 50U);
}

TEST_P(Engine, StepperRefusesWideDivisors) {
  EXPECT_THROW(search({{Exponents::one(11), Range::bits(63, 65)}, Method::kStepper}),
               std::out_of_range);
}

TEST(Hits, ThatTheHostRefusesShowThatTheDeviceMiscomputed) {
  const Task task{{Exponents::one(11), Range::bits(1, 12)}};
  EXPECT_THAT(sort_hits(task, {{11, 89}, {11, 23}}, 1).factors,
              ElementsAre(Hit{11, 23}, Hit{11, 89}));
  EXPECT_THROW((void)sort_hits(task, {{11, 199}}, 1), Miscomputed);
  EXPECT_THROW((void)sort_hits(task, {{11, 23}, {11, 23}}, 1), Miscomputed);
}

INSTANTIATE_TEST_SUITE_P(All, Engine, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace bydiv
