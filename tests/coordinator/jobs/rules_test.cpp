// What a factor calls off, and what makes two submissions one job.
#include <gmock/gmock.h>

#include "coordinator/jobs/fingerprint.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/queries/import.h"
#include "proto/bydiv/v1/results.pb.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

constexpr Settings kUnaudited{.audit_rate = 0, .unit_witnesses = 8};

TEST(JobRules, FinishingALevelFindsAllItsFactorsAndNoMore) {
  for (const Range& range : {Range::bits(1, 30), Range{Range::Axis::kK, {1, 100'000}}}) {
    for (const Exponents& exponents : {Exponents::one(113), Exponents{{100, 700}}}) {
      Rig rig(kUnaudited);
      const Block block = tidy({exponents, range}).value();
      const i64 job = rig.submit({block, {}, AfterFactor::kFinishLevel});
      rig.drain({rig.enroll("slow", 2e3)});
      std::vector<Hit> due;
      for (const Hit& hit : search_honestly({block}).factors) {
        if (due.empty() || due.back().exponent != hit.exponent ||
            bit_length(due.back().divisor) == bit_length(hit.divisor)) {
          due.push_back(hit);
        }
      }
      EXPECT_EQ(rig.factors(job), due);
      EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
      rig.expect_sound();
    }
  }
}

TEST(JobRules, AFactorShortensALeaseToTheEndOfItsLevel) {
  Rig rig(kUnaudited);
  rig.submit({{Exponents::one(350377), Range::bits(1, 42)}, {}, AfterFactor::kFinishLevel});
  const i64 session = rig.enroll("gpu", 1e9);
  const Receipt receipt =
      rig.scheduler->report(Rig::report_of(session, rig.lease(session), 348318885503));
  EXPECT_TRUE(receipt.wanted == Interval<u256>({348318885504, u256::ones(39)}));
}

TEST(JobRules, AFactorOfAnySizeSkipsItsExponent) {
  Rig rig(kUnaudited);
  v1::ImportRequest request;
  v1::WideFactor& factor = *request.add_wide_factors();
  factor.set_exponent(167);
  factor.set_factor("79638304766856507377778616296087448490695649");
  v1::ImportResponse response;
  import_results(*rig.scheduler, request, response);

  rig.submit({.block = {{{163, 173}}, Range::bits(1, 24)}, .skip_factored = true});
  const std::vector<Offer> offers = rig.drain({rig.enroll("gpu", 1e9)});
  ASSERT_EQ(offers.size(), 1U);
  EXPECT_THAT(list_exponents(offers[0].task.block), testing::ElementsAre(163, 173));
}

// Each hash is the one that release 0.1 stored for the same job.
TEST(JobRules, FingerprintsAreThoseOfTheFirstRelease) {
  const Block one{Exponents::one(113), Range::bits(1, 12)};
  EXPECT_EQ(fingerprint_of({one}, {}),
            "16beb22c18e969af9d67513b9ffce743ca41f9168c627193616214ad371f172a");
  EXPECT_EQ(fingerprint_of({one, Method::kLadder, AfterFactor::kStop, true, 4}, {}),
            "5cea6e899a2a7b6fe72ea2b1e53d5205a259a624feab20d2e284dcd352be5359");
  EXPECT_EQ(fingerprint_of({.block = one, .assigned = true}, {}),
            "440aebe7b7c5c3c5510339192956a930fc96b8749bbfd431b371885d6469ae31");
  EXPECT_EQ(
      fingerprint_of({{{{2, 20}}, Range::bits(1, 12), Form::kComposite}, Method::kStepper}, {}),
      "a8911d027bebf46ffd35d36e11ef9de662f90ad6b5a80541739ff095cc359bc6");
  ExponentSet list;
  list.append(std::vector<u64>{11, 23, 29});
  EXPECT_EQ(fingerprint_of({{{{11, 29}, Exponents::Selection::kOnlyListed}, one.range}}, list),
            "d5f8895690fd14962a55dac9348d11b10c1856ae107eb69fef82be54c1862787");
}

TEST(JobRules, EachRuleMakesAnotherJob) {
  Rig rig(kUnaudited);
  const Block block{Exponents::one(140000041), Range::bits(1, 70)};
  const JobSpec specs[] = {
      {block},
      {block, {}, AfterFactor::kStop},
      {block, {}, AfterFactor::kFinishLevel},
      {block, {}, AfterFactor::kFinishLevel, true},
      {.block = block, .campaign = Campaign::kToEndOfRange},
      {.block = block, .campaign = Campaign::kToGimpsDepth},
  };
  for (int round = 0; round < 2; ++round) {
    i64 id = 0;
    for (const JobSpec& spec : specs) EXPECT_EQ(rig.submit(spec), ++id);
  }
}

}  // namespace
}  // namespace bydiv
