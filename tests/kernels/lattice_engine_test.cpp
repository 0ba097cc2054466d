// The lattice search, on every engine and arithmetic.
#include <gmock/gmock.h>

#include "kernels/arithmetic/bands.h"
#include "tests/kernels/every_engine.h"
#include "tests/kernels/lattice_reference.h"

namespace bydiv {
namespace {

Findings with_a_shape(Findings findings, Form form) {
  std::erase_if(findings.witnesses, [&](const Hit& hit) { return !passes_power_test(hit, form); });
  return findings;
}

Task pass_over(const Block& block, int witness_bits) {
  return {whole_pass(block), Method::kLattice, witness_bits};
}

// The primes among a class's points, tested with GMP.
Findings search_plain_points(const ShapedStrand& kind, const Task& task, u64 slope) {
  const u64 p = task.block.exponents.span.first;
  std::set<u128> divisors;
  for (const auto& [x, y] : plain_points(kind, p, slope, narrow(task.block.range.span))) {
    divisors.insert(kind.norm(x, y));
  }
  Findings findings;
  for (const u128 q : divisors) {
    const Block one{task.block.exponents, {Range::Axis::kDivisor, {q, q}}, kind.form};
    append_findings(findings, search_with_gmp({one, Method::kLadder, task.witness_bits}));
  }
  return findings;
}

class LatticeEngine : public EngineTest {
 protected:
  void SetUp() override {
    EngineTest::SetUp();
    if (!IsSkipped()) remake({.always_enumerate = true});
  }
};

TEST_P(LatticeEngine, APassFindsEveryPrimeWithAShapeForTheSmallestExponents) {
  for (const Form form : {Form::kMersenne, Form::kWagstaff}) {
    for (const u64 p : {3, 5, 7, 11, 13, 17, 19, 23, 29, 37, 257, 1009}) {
      const Block block{Exponents::one(p), Range::bits(0, bit_length(p) + 14), form};
      const Findings expected = with_a_shape(search_with_gmp({block, Method::kLadder, 0}), form);
      EXPECT_GT(expect_findings(pass_over(block, 0), expected), 100U);
    }
  }
}

// Every prime is a witness at level 0. So one lies at each end of these ranges, and some lie on the
// seams of the small tiles, next to the axes, and in the classes with x = 0 or y = 0 mod p.
TEST_P(LatticeEngine, FindsThePrimesOfOneClassOnBothSidesOfEveryWidthLimit) {
  Dice dice(19);
  std::vector<int> limits{124};
  for (const Band& band : GetParam().arithmetic == Arithmetic::kFp64
                              ? std::span<const Band>(kFp64Bands)
                              : kIntegerBands) {
    if (band.low_bits >= 27) limits.push_back(band.low_bits);
  }
  size_t compared = 0;
  for (const u32 tile_words : {32U, 0U}) {
    remake({.hit_capacity = 8, .tile_words = tile_words, .always_enumerate = true});
    const size_t kinds = tile_words == 0 ? 4 : 1;  // for time
    for (size_t i = 0; i < kinds * limits.size(); ++i) {
      const ShapedStrand& kind = kShapedStrands.at(i % 4);
      const int bits = limits[i / kinds];
      const u64 p = dice.prime(bits / 2 - (tile_words == 0 ? 5 : 7));
      const u64 slope =
          std::array{u64{0}, u64{1}, p / 2 + 1, static_cast<u64>(dice.up_to(p / 2))}.at(
              dice.between(0, 3));
      const int witness_bits = tile_words == 0 ? 2 : 0;
      Task task = kind.one_class(p, slope, {all_ones(bits - 1), all_ones(std::min(bits + 1, 124))},
                                 witness_bits);
      const Findings expected = search_plain_points(kind, task, slope);
      if (expected.witnesses.empty()) continue;
      task.block.range.span = {expected.witnesses.front().divisor,
                               expected.witnesses.back().divisor};
      compared += expect_findings(task, expected);
    }
  }
  EXPECT_GT(compared, 1000U);
}

// Such a class has one point in the range at most.
TEST_P(LatticeEngine, FindsThePrimesOfTheLargestExponents) {
  Dice dice(20);
  size_t compared = 0;
  for (const u64 p :
       {dice.prime(39), dice.prime(41), dice.prime(49), dice.prime(60), kMaxU64 - 58}) {
    for (const Form form : {Form::kMersenne, Form::kWagstaff}) {
      const Block block = whole_pass({Exponents::one(p), k_range(1, 2000), form});
      for (const Hit& prime :
           with_a_shape(search_with_gmp({block, Method::kLadder, 0}), form).witnesses) {
        if (strand_of(prime) == Strand::kLinear) continue;
        const u256 position = position_in_pass(block, prime).value();
        const Task task{piece(block, Cut::kClasses, {position, position}), Method::kLattice, 0};
        EXPECT_THAT(search(task).witnesses, testing::Contains(prime));
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 50U);
}

TEST_P(LatticeEngine, WitnessesOfWholeRangesAreTheLaddersThatPassThePowerTest) {
  struct Width {
    int bits;
    int exponent_bits;
    int thinness;  // the range is the top 2^-thinness of its bit level
  };
  const std::vector<Width> on_cpu{{25, 4, 0}, {31, 9, 0}, {35, 11, 2}, {39, 13, 4}, {42, 14, 6}};
  const std::vector<Width> on_gpu{{40, 9, 0}, {51, 17, 0}, {58, 21, 0}, {64, 24, 1}, {66, 25, 2}};
  Dice dice(21);
  Form form = Form::kWagstaff;
  for (const auto [bits, exponent_bits, thinness] : GetParam().gpu ? on_gpu : on_cpu) {
    form = form == Form::kWagstaff ? Form::kMersenne : Form::kWagstaff;
    const u64 p = dice.prime(exponent_bits);
    const Range range{Range::Axis::kDivisor,
                      {all_ones(bits) - all_ones(bits - 1 - thinness), all_ones(bits)}};
    const Block block{Exponents::one(p), range, form};
    const int witness_bits = bits - exponent_bits - thinness - 16;
    const Findings linear = search({block, Method::kLadder, witness_bits});
    EXPECT_GT(expect_findings(pass_over(block, witness_bits), with_a_shape(linear, form)), 100U);
  }
}

TEST_P(LatticeEngine, TheSpansOfAPassAddUpWhateverTheSieveAndTheTiles) {
  const Block block{Exponents::one(1009), Range::bits(33, 35)};
  const Task pass = pass_over(block, 6);
  const Findings expected = with_a_shape(search({block, Method::kLadder, 6}), block.form);
  const u256 linear = strand_positions(Strand::kLinear, 1009).first;
  const u256 ends[] = {0, 505, 506, 700, linear + 1'000'000'007, pass.block.classes->last};
  for (const auto& [limit, words] : {std::pair{20U, 32U}, {1000U, 100U}, {20'000U, 0U}}) {
    remake({.sieve_limit = limit, .tile_words = words, .always_enumerate = true});
    Findings all;
    u256 first = 0;
    for (const u256& last : ends) {
      append_findings(all, search(task_piece(pass, Cut::kClasses, {first, last})));
      first = last + 1;
    }
    sort_findings(all);
    EXPECT_EQ(all.witnesses, expected.witnesses) << limit;
  }
  EXPECT_GT(expected.witnesses.size(), 1000U);
}

// Their rings would take years.
TEST_P(LatticeEngine, ThinRangesOfAnyWidthGiveTheSameAnswerInNoTime) {
  remake({});
  for (const auto& [p, bits] :
       {std::pair<u64, int>{5, 100}, {140'000'041, 76}, {kMaxU64 - 58, 128}}) {
    for (const Form form : {Form::kMersenne, Form::kWagstaff}) {
      const u256 last = form.last_k(all_ones(bits), p);
      const Block block{Exponents::one(p), k_range(last - 10'000, last), form};
      const Findings expected = with_a_shape(search_with_gmp({block, Method::kLadder, 0}), form);
      EXPECT_GT(expect_findings(pass_over(block, 0), expected), 20U);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, LatticeEngine, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace bydiv
