// Jobs over large and ragged ledgers take few units, and know what is left. tests/load/growth times
// the same at full size.
#include <gmock/gmock.h>

#include "common/math/primality.h"
#include "coordinator/jobs/level_order.h"
#include "coordinator/leasing/old_units.h"
#include "coordinator/ledger/geometry.h"
#include "tests/support/ragged.h"

namespace bydiv {
namespace {

Settings without_audits() { return {.audit_rate = 0, .unit_witnesses = 8}; }

Region union_of(const std::vector<Block>& blocks) {
  Region all;
  for (const Block& block : blocks) all += Region(block);
  return all;
}

TEST(Growth, ASweepOverRaggedImportsTakesAUnitForEachGap) {
  Rig rig(without_audits());
  const Block sweep = tidy({{{1'000'000, 1'020'000}}, Range::bits(1, 32)}).value();
  const auto imported = import_ranges(rig, list_exponents(sweep),
                                      [](int i) { return Range::bits(22 + i % 4, 27 + i % 7); });
  const i64 job = rig.submit({sweep});
  const std::vector<Offer> offers = rig.drain({rig.enroll("gpu", 1e9)});
  EXPECT_EQ(offers.size(), 4U + 5U);
  EXPECT_EQ(tiling(blocks_of(offers)), Region(sweep) - union_of(imported));
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
  rig.expect_sound();
}

TEST(Growth, ARangeOfKOverImportedLevelsTakesAUnitForEachDepth) {
  Rig rig(without_audits());
  const Block sweep = tidy({{{100'000'000, 100'020'000}}, {Range::Axis::kK, {1, 2000}}}).value();
  const auto imported =
      import_ranges(rig, list_exponents(sweep), [](int i) { return Range::bits(1, 35 + i % 5); });
  rig.submit({sweep});
  const std::vector<Block> units = blocks_of(rig.drain({rig.enroll("gpu", 1e9)}));
  EXPECT_EQ(units.size(), 4U) << "2^39 is past the last k";
  EXPECT_EQ(Region(sweep) - union_of(imported) - tiling(units), Region());
  double k = 0;
  for (const Block& unit : units) k += k_count(unit);
  const double covered = (0x1p35 + 0x1p36 + 0x1p37 + 0x1p38) / 2e8;
  EXPECT_NEAR(k / (static_cast<double>(imported.size()) / 5), 4 * 2000 - covered, 80);
  rig.expect_sound();
}

TEST(Growth, InterleavedListsTileTheirRangeInShortRows) {
  Rig rig(without_audits());
  const Block all = tidy({{{2'000'000, 2'200'000}}, Range::bits(1, 20)}).value();
  const std::vector<u64> primes = list_exponents(all);
  for (const size_t stride : {3, 2}) {
    for (size_t first = 0; first < stride; ++first) {
      std::vector<u64> list;
      for (size_t i = first; i < primes.size(); i += stride) list.push_back(primes[i]);
      rig.submit({with_exponents(all, Exponents::list(list))});
    }
  }
  std::vector<u64> recorded;
  for (const Block& row : rig.blocks("ledger")) {
    EXPECT_LE(row.exponents.listed.size(), kLongestRowList);
    std::ranges::copy(list_exponents(row), std::back_inserter(recorded));
  }
  std::ranges::sort(recorded);
  EXPECT_EQ(recorded, primes);
  rig.expect_sound();
}

TEST(Growth, WhatIsLeftIsKnownWithAnyNumberOfRows) {
  Rig rig(without_audits());
  const Block sweep = tidy({{{100'000'000, 100'400'000}}, Range::bits(1, 60)}).value();
  import_ranges(rig, list_exponents(sweep), [](int i) { return Range::bits(1, 60 + i % 2); });
  EXPECT_EQ(dry_run_of(rig, {sweep}).status.left.k, 0);

  const Block deeper{sweep.exponents, Range::bits(1, 61)};
  const double due = k_count({sweep.exponents, Range::bits(60, 61)}) / 2;
  EXPECT_NEAR(dry_run_of(rig, {deeper}).status.left.k / due, 1, 0.02);
  const i64 job = rig.submit({deeper});
  EXPECT_EQ(rig.number("SELECT sum(rough) FROM piece"), 1) << "a submission only samples them";
  EXPECT_NEAR(rig.status(job).left.k / due, 1, 0.03);

  const i64 covered = rig.submit({sweep});
  rig.pass(Seconds(1));
  EXPECT_EQ(rig.status(covered).job.state, JobState::kDone) << "it needs no worker";
  EXPECT_NEAR(rig.status(job).left.k / due, 1, 0.02);
}

// If rough pieces came first, a campaign would read the whole ledger before its first unit.
TEST(Growth, ARoughPieceWaitsForTheTurnOfItsLowestOpenLevel) {
  Rig rig(without_audits());
  const Block all = tidy({{{100'000'000, 100'400'000}}, Range::bits(1, 70)}).value();
  import_ranges(rig, list_exponents(all), [](int i) { return Range::bits(1, 60 + i % 2); });
  const JobSpec spec{.block = all, .after_factor = AfterFactor::kFinishLevel};
  rig.submit(spec);
  EXPECT_NEAR(static_cast<int>(rig.number("SELECT level FROM piece WHERE rough")),
              turn_of(spec, {all.exponents, Range::bits(60, 70)}), 1);
}

TEST(Growth, SkippedExponentsAreNotCountedAsWork) {
  Rig rig(without_audits());
  const Block low = tidy({{{100'000, 160'000}}, Range::bits(1, 26)}).value();
  const i64 first = rig.submit({low});
  rig.drain({rig.enroll("gpu", 1e9)});
  std::vector<Hit> factored = rig.factors(first);
  keep_first_of_each_exponent(factored);
  const double share = 1 - static_cast<double>(factored.size()) / exponent_count(low);
  ASSERT_LT(share, 0.8);

  const JobSpec spec{.block = {low.exponents, Range::bits(40, 50)}, .skip_factored = true};
  const double all = dry_run_of(rig, {spec.block}).status.left.k;
  EXPECT_NEAR(dry_run_of(rig, spec).status.left.k / all, share, 0.02);
  EXPECT_NEAR(rig.status(rig.submit(spec)).left.k / all, share, 0.05);
}

TEST(Growth, ExponentsWithoutACandidateAreNotLeased) {
  Rig rig(without_audits());
  const Block vast{{{2, 1'000'000'000'000}}, Range::bits(1, 10)};
  const i64 job = rig.submit({.block = vast, .witness_bits = 8});
  for (const Offer& offer : rig.drain({rig.enroll("gpu", 1e9)})) {
    EXPECT_LT(offer.task.block.exponents.span.last, 512U);
  }
  EXPECT_EQ(rig.status(job).job.witness_count,
            std::ssize(search_honestly({{{{2, 511}}, vast.range}, Method::kLadder, 8}).witnesses));
  rig.expect_sound();
}

TEST(Growth, ANarrowRangeLeasesOnlyTheExponentsNearItsCandidates) {
  Rig rig(without_audits());
  const Block narrow{{{2, 100'000'000}}, {Range::Axis::kDivisor, {40'000'000, 40'003'000}}};
  const i64 job = rig.submit({narrow});
  double exponents = 0;
  for (const Offer& offer : rig.drain({rig.enroll("gpu", 1e9)})) {
    exponents += exponent_count(offer.task.block);
  }
  EXPECT_LT(exponents, 100'000) << "of 1.3 million below half the range";

  std::vector<Hit> due;
  for (const u64 q : primes_in({40'000'000, 40'003'000})) {
    u64 rest = q / 2;
    for (u64 p = 2; rest > 1; ++p) {
      if (p * p > rest) p = rest;
      if (rest % p != 0) continue;
      if (Form().divides(q, p)) due.push_back({p, q});
      while (rest % p == 0) rest /= p;
    }
  }
  std::ranges::sort(due);
  ASSERT_GE(due.size(), 5U);
  EXPECT_EQ(rig.factors(job), due);
  rig.expect_sound();
}

TEST(Growth, StoppingAtTheFirstFactorTakesCheapLevelsFirstOverTheWholeRange) {
  Rig rig(without_audits());
  const Block sweep = tidy({{{5'000'000'000, 5'010'000'000}}, Range::bits(1, 64)}).value();
  rig.submit({sweep, {}, AfterFactor::kStop});
  u64 reached = 0;
  for (int device = 0; reached < sweep.exponents.span.last; ++device) {
    const Block unit = rig.lease(rig.enroll(std::to_string(device), 1e9)).task.block;
    ASSERT_EQ(unit.range, Range::bits(1, 41));
    reached = unit.exponents.span.last;
  }
}

class OldUnits : public testing::Test {
 protected:
  // One level of one exponent, in many units that the devices take in turn.
  void search(const std::vector<std::string>& names) {
    rig_.submit({kLevel});
    std::vector<i64> sessions;
    sessions.reserve(names.size());
    for (const std::string& name : names) sessions.push_back(rig_.enroll(name, 1e3));
    rig_.drain(sessions);
    ASSERT_GE(units(), 8);
  }

  void wait(Seconds time) {
    rig_.now += time;
    rig_.scheduler->tick();
  }

  i64 units() { return rig_.number("SELECT count(*) FROM unit"); }

  const Block kLevel{Exponents::one(350377), Range::bits(1, 40)};
  Rig rig_{{.audit_rate = 0, .unit_witnesses = 64}};
};

TEST_F(OldUnits, MergeAfterAMonthAndKeepTrueEvidence) {
  search({"gpu"});
  const i64 before = units();
  wait(kAgeOfOldUnits - Seconds(1));
  EXPECT_EQ(units(), before);
  wait(Seconds(2));
  ASSERT_THAT(rig_.blocks("unit"), testing::ElementsAre(kLevel));
  const Unit unit = rig_.store->read([&](Connection& db) { return load_unit(db, before); });
  EXPECT_EQ(unit.kept, search_honestly({kLevel, Method::kLadder, unit.kept_bits}).witnesses);
  EXPECT_THAT(unit.kept.size(), testing::AllOf(testing::Gt(200U), testing::Le(512U)));
  rig_.expect_sound();
}

TEST_F(OldUnits, OfSeveralDevicesMergeOnlyOnceNoQuarantineWouldTakeThemBack) {
  search({"one", "other"});
  const i64 before = units();
  rig_.store->write([](Connection& db) { db.run("UPDATE device SET good_unit = 6"); });
  wait(kAgeOfOldUnits + Seconds(1));
  EXPECT_EQ(units(), before - 5);
  EXPECT_EQ(rig_.number("SELECT id FROM unit WHERE device_id = 0"), 6);
  rig_.expect_sound();
}

TEST_F(OldUnits, ThatHaveBeenEditedStayAsTheyAre) {
  search({"gpu"});
  rig_.store->write([](Connection& db) { db.run("UPDATE unit SET seal = '' WHERE id = 3"); });
  wait(kAgeOfOldUnits + Seconds(1));
  EXPECT_EQ(units(), 3);
  EXPECT_EQ(rig_.number("SELECT id FROM unit WHERE seal = ''"), 3);
}

}  // namespace
}  // namespace bydiv
