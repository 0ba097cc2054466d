// BYDIV_WITNESSES sets how many witnesses each search gathers.
#include "common/witness_counts.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/cost.h"
#include "coordinator/ledger/geometry.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

struct FitCase {
  const char* name;
  Block block;
  int witness_bits;
  Cut cut;
  u64 one_in = 1;  // keeps only the exponents that are 1 modulo this
};

void PrintTo(const FitCase& fit, std::ostream* out) { *out << fit.name; }

constexpr Range k_range(u256 first, u256 last) { return {Range::Axis::kK, {first, last}}; }

class WitnessCounts : public testing::TestWithParam<FitCase> {};

TEST_P(WitnessCounts, FitTheExpectation) {
  const FitCase& fit = GetParam();
  const auto wanted = static_cast<double>(test_size("BYDIV_WITNESSES", 6000));
  Expectation total;
  double seen = 0;
  double squares = 0;
  double units = 0;
  double suspicion = 0;
  for (std::optional<Block> rest = tidy(fit.block); rest && total.mean < wanted;) {
    const u256 last =
        prefix_last({*rest, Method::kLadder, fit.witness_bits}, fit.cut, {1e30, 1000});
    auto [unit, tail] = split_after(*rest, fit.cut, last);
    rest = std::move(tail);
    if (unit && fit.one_in > 1) {
      std::vector<u64> others = list_exponents(*unit);
      std::erase_if(others, [&](u64 p) { return p % fit.one_in == 1; });
      unit = without_exponents(*unit, others);
    }
    if (!unit) continue;
    const i64 count =
        counted_witnesses(*unit, search_honestly({*unit, Method::kLadder, fit.witness_bits}));
    const Expectation expected = expect_witnesses(*unit, fit.witness_bits);
    if (expected.mean == 0) continue;  // its powers are too small to count
    EXPECT_FALSE(implausibly_few(count, expected.at_least())) << describe(*unit);
    suspicion = next_suspicion(suspicion, count, expected.at_least());
    ASSERT_LT(suspicion, kSuspicionLimit);
    seen += static_cast<double>(count);
    total = {total.mean + expected.mean, total.slack + expected.slack};
    squares += std::pow(static_cast<double>(count) - expected.mean, 2) / expected.mean;
    ++units;
  }
  const double deviation = std::sqrt(total.mean);
  std::cout << fmt::format(
      "{}: seen {}, expected {:.0f} (slack {:.0f}), {:+.2f} sigma, variance / mean {:.2f} over {} "
      "units\n",
      fit.name, seen, total.mean, total.slack, (seen - total.mean) / deviation, squares / units,
      units);
  ASSERT_GT(total.mean, 5000);
  EXPECT_NEAR(seen, total.mean, 4 * deviation + total.slack);
  if (total.slack < deviation) {
    EXPECT_LT(squares, units + 5 * std::sqrt(2 * units));
  }
}

// Just above 2^199, 2^1009 is -2^14 d^5 for q = 2^199 + d, so there is no witness at all.
TEST(WitnessExpectation, AllowsForThePatternBesideAPowerOfTwo) {
  const u256 first = u256{1} << 199;
  const Block near{Exponents::one(1009), {Range::Axis::kDivisor, {first, first + 2018 * 90'000}}};
  EXPECT_THAT(search_honestly({near, Method::kLadder, 2}).witnesses, testing::IsEmpty());
  EXPECT_GT(expect_witnesses(near, 2).mean, 100);
  EXPECT_EQ(expect_witnesses(near, 2).at_least(), 0);
  // Above 2^168 every prime is one, and a long unit could not report them.
  EXPECT_EQ(choose_witness_bits({Exponents::one(1009), Range::bits(168, 169)}, 640), kNoWitnesses);
}

INSTANTIATE_TEST_SUITE_P(
    RealSearches, WitnessCounts,
    testing::Values(
        FitCase{"Bits48", {Exponents::one(350377), Range::bits(47, 60)}, 8, Cut::kRange},
        FitCase{"Bits63", {Exponents::one(66362159), Range::bits(62, 64)}, 8, Cut::kRange},
        FitCase{"Bits76", {Exponents::one(140000041), Range::bits(75, 76)}, 8, Cut::kRange},
        FitCase{"Bits92", {Exponents::one(332200007), Range::bits(91, 92)}, 6, Cut::kRange},
        FitCase{"Bits128", {Exponents::one(kMaxU64 - 58), Range::bits(127, 128)}, 4, Cut::kRange},
        FitCase{"Bits200", {Exponents::one(100003), Range::bits(199, 200)}, 2, Cut::kRange},
        FitCase{"Wagstaff",
                {Exponents::one(140000041), Range::bits(75, 76), Form::kWagstaff},
                6,
                Cut::kRange},
        FitCase{"DoubleMersenne",
                {Exponents::one(89), Range::bits(1, 140), Form::kDoubleMersenne},
                2,
                Cut::kRange},
        FitCase{"Fermat", {Exponents::one(33), Range::bits(1, 80), Form::kFermat}, 3, Cut::kRange},
        FitCase{
            "SweepOfFermat", {{{3, 200}}, k_range(1, 20'000), Form::kFermat}, 2, Cut::kExponents},
        FitCase{"SweepOfWagstaffWithFewK",
                {{{1'000'000'000, 3'000'000'000}}, k_range(1, 40), Form::kWagstaff},
                3,
                Cut::kExponents},
        FitCase{"SmallExponent", {Exponents::one(257), Range::bits(1, 60)}, 6, Cut::kRange},
        FitCase{"SweepTo48Bits",
                {{{4'000'000'000, 5'000'000'000}}, Range::bits(1, 48)},
                7,
                Cut::kExponents},
        FitCase{
            "SweepOfSmallExponents", {{{257, 100'000'000}}, k_range(1, 2000)}, 4, Cut::kExponents},
        FitCase{
            "SweepOfFewK", {{{1'000'000'000, 3'000'000'000}}, k_range(1, 40)}, 3, Cut::kExponents},
        FitCase{"SweepOfWideExponents",
                {{{u64{1} << 63, kMaxU64}}, k_range(1, 100)},
                3,
                Cut::kExponents},
        FitCase{"SweepOfANarrowBand",
                {{{100'000'000, 2'000'000'000}}, Range::bits(36, 37)},
                4,
                Cut::kExponents},
        FitCase{"SweepOfOneResidueClass",
                {{{1'000'000'000, 3'000'000'000}}, k_range(1, 1000)},
                3,
                Cut::kExponents,
                12}),
    testing::PrintToStringParamName());

TEST(Expectation, AUnitHoldsTheWitnessesThatAreAskedFor) {
  for (const Block& unit : {Block{Exponents::one(140000041), Range::bits(75, 76)},
                            Block{Exponents::one(350377), Range::bits(1, 40)},
                            Block{{{3'000'000'000, 3'000'100'000}}, Range::bits(1, 64)}}) {
    const double mean = expect_witnesses(unit, choose_witness_bits(unit, 640)).mean;
    EXPECT_GT(mean, 600) << describe(unit);
    EXPECT_LT(mean, 1350) << describe(unit);
  }
}

TEST(Expectation, HalfOfTheWitnessesAreTooFewButBadLuckIsNot) {
  EXPECT_TRUE(implausibly_few(400, 640));
  EXPECT_FALSE(implausibly_few(480, 640));
  EXPECT_TRUE(implausibly_few(0, 28));
  EXPECT_FALSE(implausibly_few(0, 27));
}

}  // namespace
}  // namespace bydiv
