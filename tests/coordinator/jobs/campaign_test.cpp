#include <gmock/gmock.h>

#include <map>

#include "common/gimps/depth.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/queries/campaigns.h"
#include "coordinator/queries/import.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"
#include "tests/support/ragged.h"

namespace bydiv {
namespace {

class Campaigns : public testing::Test {
 protected:
  static JobSpec campaign(const Exponents& exponents, int depth, Form form = {}) {
    return {.block = {exponents, Range::bits(1, depth), form}, .campaign = Campaign::kToEndOfRange};
  }

  void import_factors(const std::vector<Hit>& factors) {
    v1::ImportRequest request;
    to_proto(factors, request.mutable_factors());
    v1::ImportResponse response;
    import_results(*rig_.scheduler, request, response);
  }

  std::map<u64, double> survivors(const Block& block, std::optional<u32> short_of = {}) {
    v1::ListSurvivorsRequest request;
    to_proto(block.exponents, request.mutable_exponents());
    request.set_form(to_proto(block.form));
    if (short_of) request.set_bits(*short_of);
    std::map<u64, double> all;
    do {
      v1::ListSurvivorsResponse page;
      rig_.store->read([&](Connection& db) { list_survivors(db, request, page); });
      for (int i = 0; i < page.exponents_size(); ++i) all[page.exponents(i)] = page.depth_bits(i);
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return all;
  }

  v1::ListLevelsResponse levels(const Block& block, bool sampled = false) {
    v1::ListLevelsRequest request;
    to_proto(block.exponents, request.mutable_exponents());
    request.set_sampled(sampled);
    v1::ListLevelsResponse page;
    rig_.store->read([&](Connection& db) { list_levels(db, request, page); });
    EXPECT_EQ(page.next_page_token(), "");
    return page;
  }

  Rig rig_{{.audit_rate = 0, .unit_witnesses = 8}};
};

// The smallest divisor of the form 2kp + 1 below 2^bits, by trying every k.
std::optional<u64> smallest_factor_by_loop(u64 p, int bits, Form form) {
  for (u64 q = 2 * p + 1; q >> bits == 0; q += 2 * p) {
    u64 power = 1;
    for (int bit = bit_length(p) - 1; bit >= 0; --bit)
      power = (power * power % q << (p >> bit & 1)) % q;
    if (power == (form == Form::kWagstaff ? q - 1 : 1)) return q;
  }
  return std::nullopt;
}

TEST_F(Campaigns, LeaveTheSurvivorsOfAPlainLoopHoweverRaggedTheDepths) {
  constexpr int kDepth = 29;
  for (const Form form : {Form::kMersenne, Form::kWagstaff}) {
    const Block all = tidy(campaign({{100'000, 115'000}}, kDepth, form).block).value();
    const std::vector<u64> exponents = list_exponents(all);
    std::map<u64, double> due;
    import_ranges(
        rig_, exponents,
        [&](int i) -> std::optional<Range> {
          const int depth = 20 + i % 11;
          const auto factor = smallest_factor_by_loop(exponents[i], std::max(depth, kDepth), form);
          if (!factor || *factor >> kDepth != 0)
            due[exponents[i]] = factor ? kDepth : std::max(depth, kDepth);
          if (factor && *factor >> depth == 0) return std::nullopt;
          return Range::bits(i % 7 == 0 ? 19 : 1, depth);
        },
        form);
    EXPECT_GT(survivors(all, kDepth).size(), due.size() / 2);

    const i64 job = rig_.submit(campaign(all.exponents, kDepth, form));
    const std::vector<Offer> offers =
        rig_.drain({rig_.enroll("a", 1e9, 0, Abilities::all()), rig_.enroll("b", 1e6)});
    EXPECT_EQ(rig_.status(job).job.state, JobState::kDone);
    EXPECT_EQ(survivors(all), due);
    EXPECT_THAT(survivors(all, kDepth), testing::IsEmpty());
    EXPECT_LT(offers.size(), 40U);
    EXPECT_FALSE(tiling(blocks_of(offers)).empty());
  }
  rig_.expect_sound();
}

TEST_F(Campaigns, WaitOnlyBrieflyBehindOtherWorkThatFillsInBetweenTheirLevels) {
  constexpr double kSpeed = 1e9;
  const i64 first = rig_.submit(campaign({{1'000'000, 1'001'000}}, 44), 1);
  rig_.submit({{Exponents::one(140000041), Range::bits(70, 71)}, Method::kLadder});
  ASSERT_EQ(rig_.lease(rig_.enroll("a", kSpeed)).job, first);
  const Offer filler = rig_.lease(rig_.enroll("b", kSpeed));
  ASSERT_NE(filler.job, first);
  EXPECT_LT(cost(filler.task.block, filler.task.method) / kSpeed, 5);
}

TEST_F(Campaigns, EndAnExponentWithTheLevelOfItsFirstFactor) {
  // M113 also has 23279, M29 also has 1103 and 2089, and M101 has no small factor.
  const i64 job = rig_.submit(campaign(Exponents::list({29, 101, 113}), 20));
  rig_.drain({rig_.enroll("gpu", 1e9)});
  EXPECT_THAT(rig_.factors(job), testing::ElementsAre(Hit{29, 233}, Hit{113, 3391}));
  EXPECT_EQ(rig_.number("SELECT max(bits_high) FROM coverage WHERE exponent_first = 113"), 12);
  EXPECT_EQ(rig_.number("SELECT max(bits_high) FROM coverage WHERE exponent_first = 101"), 20);
  rig_.expect_sound();
}

TEST_F(Campaigns, LeaveOutAnExponentWhoseFactorIsKnownOrArrivesMeanwhile) {
  import_factors({{113, 1868569}});
  const i64 job = rig_.submit(campaign(Exponents::list({101, 103, 113}), 24));
  const i64 session = rig_.enroll("gpu", 1e9);
  EXPECT_THAT(list_exponents(rig_.work(session).value().task.block),
              testing::ElementsAre(101, 103));
  import_factors({{101, 7432339208719}});
  const std::vector<Offer> later = rig_.drain({session});
  ASSERT_FALSE(later.empty());
  for (const Offer& offer : later) EXPECT_EQ(offer.task.block.exponents, Exponents::one(103));
  EXPECT_THAT(rig_.factors(job), testing::IsEmpty());
  rig_.expect_sound();
}

TEST_F(Campaigns, TakeTheBestChancePerSecondFirst) {
  // A level of the largest exponent costs what the level six lower does for the smallest.
  const std::vector<u64> exponents{1'000'003, 8'000'009, 64'000'031};
  const int depths[] = {61, 67, 65};
  import_ranges(rig_, exponents, [&](int i) { return Range::bits(1, depths[i]); });
  rig_.submit(campaign(Exponents::list(exponents), 70));
  std::vector<double> seconds_per_factor;
  for (int device = 0; device < 8; ++device) {
    const Block unit = rig_.lease(rig_.enroll(std::to_string(device), 1e12)).task.block;
    const int level = bit_length(unit.range.span.first) - 1;
    ASSERT_EQ(unit.range, Range::bits(level, level + 1));
    seconds_per_factor.push_back(cost(unit, Method::kLadder) * level);
    if (device == 0) {
      EXPECT_EQ(unit, Block({Exponents::one(exponents[2]), Range::bits(65, 66)}));
    }
  }
  for (size_t i = 1; i < seconds_per_factor.size(); ++i) {
    EXPECT_GT(seconds_per_factor[i], seconds_per_factor[i - 1] * 0.8) << i;
  }
}

TEST_F(Campaigns, GiveEachExponentTheDepthOfGimps) {
  EXPECT_EQ(gimps_depth(999'983).bits, 44);
  EXPECT_EQ(gimps_depth(160'000'000).bits, 78);
  EXPECT_EQ(gimps_depth(kMaxU64).bits, 86);
  const Exponents span{{153'399'900, 153'400'100}};
  for (const Exponents& exponents : {span, Exponents::list(list_exponents({span, {}}))}) {
    Rig rig;
    rig.submit({.block = {exponents, Range::bits(1, 128)}, .campaign = Campaign::kToGimpsDepth});
    Region due(tidy({{{153'399'900, 153'400'000}}, Range::bits(1, 77)}).value());
    due += Region(tidy({{{153'400'001, 153'400'100}}, Range::bits(1, 78)}).value());
    EXPECT_EQ(tiling(rig.blocks("piece")), due);
    rig.expect_sound();
  }
}

TEST_F(Campaigns, AreRefusedWhereTheyMakeNoSense) {
  JobSpec spec = campaign(Exponents::one(113), 20);
  spec.witness_bits = 4;
  EXPECT_THROW(rig_.submit(spec), InputError);
  EXPECT_THROW(rig_.submit(campaign({{2, 20}}, 20, Form::kComposite)), InputError);
}

TEST_F(Campaigns, FindWhatTheirDryRunAndTheirLevelsExpect) {
  const JobSpec spec = campaign({{1'000'000, 1'200'000}}, 32);
  const Submitted plan = dry_run_of(rig_, spec);
  EXPECT_EQ(plan.levels.begin()->first, 20);
  EXPECT_EQ(plan.levels.rbegin()->first, 31);
  double expected = 0;
  for (const auto& [bits, level] : plan.levels) expected += level.factors;
  const i64 job = rig_.submit(spec);
  rig_.drain({rig_.enroll("gpu", 1e9)});
  EXPECT_NEAR(static_cast<double>(rig_.factors(job).size()) / expected, 1, 0.05);

  const v1::ListLevelsResponse counted = levels(spec.block);
  EXPECT_EQ(counted.exponent_count(), 14'440);
  EXPECT_EQ(counted.survivor_count(), static_cast<double>(survivors(spec.block).size()));
  EXPECT_NEAR(plan.levels.rbegin()->second.exponents / counted.survivor_count(), 1, 0.06);
  ASSERT_EQ(counted.levels_size(), 12);
  EXPECT_EQ(counted.levels(1).exponents(), 14'440);
  for (const auto& level : counted.levels()) {
    EXPECT_NEAR(level.factors(), level.expected(), 4 * std::sqrt(level.expected())) << level.bits();
    EXPECT_FALSE(level.shortfall());
    EXPECT_EQ(level.imported(), 0);
  }
}

TEST_F(Campaigns, ShowAnImportedLevelThatHasTooFewFactors) {
  const Block honest = tidy({{{100'000, 130'000}}, Range::bits(1, 28)}).value();
  rig_.submit({honest});
  rig_.drain({rig_.enroll("gpu", 1e9)});
  const std::vector<u64> exponents = list_exponents(honest);
  import_ranges(rig_, exponents, [](int) { return Range::bits(28, 29); });
  const v1::ListLevelsResponse counted = levels(honest);
  for (const auto& level : counted.levels()) EXPECT_EQ(level.shortfall(), level.bits() == 28);
  const auto& last = *counted.levels().rbegin();
  EXPECT_EQ(last.imported(), static_cast<double>(exponents.size()));
  EXPECT_NEAR(last.expected(), last.exponents() / 28.5, 1);
}

TEST_F(Campaigns, AreCountedFromASampleWhenAskedAndLarge) {
  const Block all = tidy({{{100'000'000, 100'200'000}}, Range::bits(1, 62)}).value();
  import_ranges(rig_, list_exponents(all), [](int i) { return Range::bits(1, 60 + i % 2); });
  const v1::ListLevelsResponse exact = levels(all);
  const v1::ListLevelsResponse sampled = levels(all, true);
  EXPECT_FALSE(exact.estimated());
  EXPECT_TRUE(sampled.estimated());
  EXPECT_NEAR(sampled.levels().rbegin()->exponents() / exact.levels().rbegin()->exponents(), 1,
              0.05);
}

}  // namespace
}  // namespace bydiv
