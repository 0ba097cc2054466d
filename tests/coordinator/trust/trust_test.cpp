// Workers that cheat, and honest ones. BYDIV_TRIALS sets how often each cheat is tried, and
// BYDIV_UNITS the units of the honest fleet.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/cost.h"
#include "common/witness_counts.h"
#include "tests/support/paper_fleet.h"
#include "tests/support/simulation.h"

namespace bydiv {
namespace {

using testing::HasSubstr;

// The device below cuts it into some 30 units of the usual number of witnesses.
const Task kLevel{{Exponents::one(350377), Range::bits(0, 43)}, Method::kLadder, 3};
const Hit kFactorOfLevel{350377, 348318885503};
constexpr double kSmallDevice = 4e3;

constexpr double kGpu = 8e11;
const Block kEndlessLevel{Exponents::one(140000041), Range::bits(75, 128)};

u64 scrambled(u256 value) { return static_cast<u64>(value * 0x9e3779b97f4a7c15 >> 20) >> 16; }

Searcher skipping(const std::function<bool(const Task&, const Hit&)>& skips) {
  return [skips](const Task& task) {
    Findings found = search_honestly(task);
    for (std::vector<Hit>* hits : {&found.factors, &found.witnesses}) {
      std::erase_if(*hits, [&](const Hit& hit) { return skips(task, hit); });
    }
    return found;
  };
}

// Stops short of the end of whatever it is given.
Searcher skipping_last(int percent) {
  return skipping([percent](const Task& task, const Hit& hit) {
    const auto [first, last] = task.block.range.span;
    return (last - hit.divisor) * 100 <= (last - first) * percent;
  });
}

u256 k_of_hit(const Hit& hit) { return hit.divisor / 2 / hit.exponent; }

Searcher skipping_class() {
  // 100 classes of k that each hold candidates, and this one holds the factor.
  return skipping([](const Task&, const Hit& hit) {
    return k_of_hit(hit) / 4 % 100 == k_of_hit(kFactorOfLevel) / 4 % 100;
  });
}

// One residue in 100 comes out as noise, and is reported if that is small.
Findings corrupt_residues(const Task& task) {
  const auto corrupted = [](u256 k) { return k / 4 % 100 == 7; };
  Findings found =
      skipping([&](const Task&, const Hit& hit) { return corrupted(k_of_hit(hit)); })(task);
  const u64 p = task.block.exponents.span.first;
  const auto span = k_interval(task.block.range, p, task.block.form);
  for (u256 k = span ? span->first : 1; span && k <= span->last; ++k) {
    const u256 q = 2 * k * p + 1;
    if (corrupted(k) && (q % 8 == 1 || q % 8 == 7) &&
        ((scrambled(q) % q) << task.witness_bits) < q && is_prime(q)) {
      found.witnesses.push_back({p, q});
    }
  }
  std::ranges::sort(found.witnesses);
  return found;
}

// As many primes of the right form as a search would yield.
Findings invent_witnesses(const Task& task) {
  Findings found;
  const u64 p = task.block.exponents.span.first;
  const double wanted = expect_witnesses(task.block, task.witness_bits).mean;
  const auto span = k_interval(task.block.range, p, task.block.form);
  for (u256 k = span ? span->first : 1; static_cast<double>(found.witnesses.size()) < wanted; ++k) {
    const u256 q = 2 * k * p + 1;
    if ((q % 8 == 1 || q % 8 == 7) && is_prime(q)) found.witnesses.push_back({p, q});
  }
  return found;
}

struct Cheat {
  const char* name;
  Searcher searcher;
  i64 median_units;  // it is caught by this unit in most trials, and always if it is the first
  const char* reason;
};

void PrintTo(const Cheat& cheat, std::ostream* out) { *out << cheat.name; }

class Cheater : public testing::TestWithParam<Cheat> {};

// Every witness on record must come from the honest device, and be all that there are.
void expect_redone(Rig& rig, i64 job, const Block& block) {
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
  EXPECT_EQ(
      rig.number(
          "SELECT count(*) FROM unit JOIN device ON device.id = device_id WHERE uuid = 'cheater'"),
      0);
  EXPECT_EQ(tiling(rig.blocks("unit")).possible(), Region(block).possible());
  EXPECT_EQ(tiling(rig.blocks("ledger")), Region(block));
  EXPECT_EQ(rig.factors(job), search_honestly({block, cheaper_method(block)}).factors);
  EXPECT_EQ(rig.quarantine_reason("honest"), "");
  rig.expect_sound();
}

// A job may end before a slight cheat shows. The fleet then gets the same range again, from a
// database that remembers nothing, and the units add up.
TEST_P(Cheater, IsCaughtAndItsWorkIsRedone) {
  const Cheat& cheat = GetParam();
  remember_search(kLevel);
  std::vector<i64> units(test_size("BYDIV_TRIALS", 1));
  u64 seed = 0;
  for (i64& count : units) {
    for (bool caught = false; !caught;) {
      ASSERT_LT(count, 2000);
      Rig rig({.seed = ++seed});
      const i64 job = rig.submit({kLevel.block});
      Simulation simulation(rig, seed, {});
      simulation.add_worker({"cheater", kSmallDevice, cheat.searcher});
      simulation.add_worker({"honest", kSmallDevice});
      ASSERT_TRUE(simulation.finish(Seconds(20'000)));
      count += rig.number("SELECT units FROM workers WHERE device_id = 'cheater'");
      caught = !rig.quarantine_reason("cheater").empty();
      if (!caught) continue;
      EXPECT_THAT(rig.quarantine_reason("cheater"), testing::ContainsRegex(cheat.reason));
      expect_redone(rig, job, kLevel.block);
    }
    count = std::max<i64>(count, 1);  // a unit counts only once a report of it is accepted
  }
  std::ranges::sort(units);
  std::cout << fmt::format("{}: caught in unit {} (median), {} at the latest, in {} trials\n",
                           cheat.name, units[units.size() / 2], units.back(), units.size());
  EXPECT_LE(cheat.median_units == 1 ? units.back() : units[units.size() / 2], cheat.median_units);
}

INSTANTIATE_TEST_SUITE_P(
    Trust, Cheater,
    testing::Values(Cheat{"SkipsEverything", skipping_last(100), 1, "0 witnesses where"},
                    Cheat{"SkipsHalf", skipping_last(50), 1, "witnesses where"},
                    Cheat{"SkipsOnePercent", skipping_last(1), 500, "missed"},
                    Cheat{"SkipsOneClassIn100", skipping_class(), 500, "missed"},
                    Cheat{"CorruptsOneResidueIn100", corrupt_residues, 500, "false witness|missed"},
                    Cheat{"InventsWitnesses", invent_witnesses, 1, "false witness"}),
    testing::PrintToStringParamName());

TEST(Trust, ARangeThatIsClaimedButNeverSearchedIsSearchedAgain) {
  Rig rig;
  const Block block{Exponents::one(350377), Range::bits(1, 40)};
  const i64 job = rig.submit({block});
  EXPECT_THROW(rig.work(rig.enroll("cheater", kGpu), [](const Task&) { return Findings{}; }),
               Refused);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
  rig.drain({rig.enroll("honest", 1e9)});
  EXPECT_THAT(rig.factors(job), testing::Contains(kFactorOfLevel));
  expect_redone(rig, job, block);
}

TEST(Trust, AFalseFactorIsRejectedAndTrueOnesStay) {
  Rig rig;
  const u256 claimed = 11175258286831664177U;
  const Block block{Exponents::one(30740051),
                    {Range::Axis::kDivisor, {claimed - (u256{1} << 46), claimed + 1}}};
  const i64 job = rig.submit({block});
  const auto liar = [&](const Task& task) {
    Findings found = search_honestly(task);
    found.factors = {{11, 23}, {30740051, claimed}};
    return found;
  };
  EXPECT_THROW(rig.work(rig.enroll("cheater", 1e9), liar), Refused);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
  EXPECT_EQ(rig.number("SELECT count(*) FROM factors"), 1);
  EXPECT_EQ(rig.number("SELECT factor FROM factors"), 23);
  rig.drain({rig.enroll("honest", 1e9)});
  expect_redone(rig, job, block);
}

TEST(Trust, AWitnessCountsOnlyOnce) {
  Rig rig;
  rig.submit({kLevel.block});
  const i64 session = rig.enroll("cheater", kSmallDevice);
  const auto doubled = [](const Task& task) {
    Findings found = skipping_last(50)(task);
    found.witnesses.insert(found.witnesses.end(), found.witnesses.size(), found.witnesses.back());
    return found;
  };
  EXPECT_THROW(rig.work(session, doubled), InputError);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
}

TEST(Trust, AuditsCatchACheatOnTheStepperHoweverFastItSaysItIs) {
  Rig rig;
  const Block block{{{300, 400}}, Range::bits(20, 23), Form::kComposite};
  const i64 job = rig.submit({block});
  const i64 cheater = rig.enroll("cheater", 3e5);
  const i64 honest = rig.enroll("honest", 3e5);
  while (const auto offer = rig.scheduler->acquire(cheater, {}).offer) {
    Report report = Rig::report_of(cheater, *offer, {}, [](const Task&) { return Findings{}; });
    report.busy = Seconds(0.01);
    rig.scheduler->report(report);
  }
  EXPECT_EQ(rig.status(job).job.state, JobState::kActive);
  rig.drain({honest});
  EXPECT_THAT(rig.quarantine_reason("cheater"), HasSubstr("an audit showed"));
  expect_redone(rig, job, block);
}

TEST(Trust, AThirdRunConvictsAFaultyAuditorAndNotTheFirstDevice) {
  Rig rig({.audit_rate = 1});
  const Block block{Exponents::one(350377), Range::bits(1, 36)};
  const i64 job = rig.submit({block});
  const i64 honest = rig.enroll("honest", 1e9);
  const i64 cheater = rig.enroll("cheater", 1e9);
  const i64 third = rig.enroll("third", 1e9);
  ASSERT_TRUE(rig.work(honest));
  EXPECT_FALSE(rig.work(honest)) << "another device is there to audit it";
  ASSERT_TRUE(rig.work(cheater, skipping_last(2)));
  EXPECT_FALSE(rig.work(honest));
  EXPECT_EQ(rig.quarantine_reason("cheater"), "");
  EXPECT_EQ(rig.drain({third}).size(), 1U);
  EXPECT_THAT(rig.quarantine_reason("cheater"), HasSubstr("an audit showed"));
  expect_redone(rig, job, block);
}

TEST(Trust, ALoneDeviceAuditsItselfWithItsOtherArithmeticIfThatIsCheap) {
  for (const double other_speed : {0.0, 1e9 / 30, 1e9 / 2.6, 1e9 / 2.2, 1e9 / 1.8}) {
    Rig rig;
    rig.submit({kLevel.block});
    const std::vector<Offer> offers = rig.drain({rig.enroll("lone", 1e9, other_speed)});
    ASSERT_EQ(offers.size(), 2U);
    EXPECT_FALSE(offers[0].other_arithmetic);
    EXPECT_EQ(offers[1].other_arithmetic, other_speed > 4e8);
    EXPECT_EQ(rig.number("SELECT audits_passed FROM workers"), 1);
  }
}

TEST(Trust, AQuarantineReopensEveryJobThatReliedOnTheDeviceUntilItIsLifted) {
  Rig rig({.audit_rate = 0});
  const Block block{Exponents::one(350377), Range::bits(1, 40)};
  const i64 job = rig.submit({block});
  const i64 device = rig.enroll("gpu", 1e9);
  rig.drain({device});
  const i64 by_k = rig.submit({{block.exponents, {Range::Axis::kK, {5, 1000}}}});
  EXPECT_EQ(rig.status(by_k).job.state, JobState::kDone);

  EXPECT_THROW(rig.scheduler->report({.session = device, .findings = {{{11, 25}}, {}}}), Refused);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
  EXPECT_EQ(rig.number("SELECT count(*) FROM jobs WHERE state = 'active'"), 2);
  EXPECT_THAT(rig.factors(job), testing::Contains(kFactorOfLevel));
  EXPECT_EQ(
      rig.number("SELECT count(*) FROM event WHERE text LIKE '%quarantined%false factor 25%'"), 1);
  EXPECT_THROW(rig.work(device), Refused);
  EXPECT_THROW(rig.enroll("gpu", 1e9), Refused);
  rig.expect_sound();

  EXPECT_THROW(rig.scheduler->lift_quarantine("nobody"), NotFound);
  EXPECT_EQ(rig.scheduler->lift_quarantine("gpu"), 1);
  rig.drain({rig.enroll("gpu", 1e9)});
  EXPECT_EQ(rig.number("SELECT count(*) FROM jobs WHERE state = 'done'"), 2);
  EXPECT_EQ(tiling(rig.blocks("ledger")), Region(block));
}

TEST(Trust, MissingAKnownFactorIsCaughtAtOnce) {
  Rig rig({.audit_rate = 0});
  rig.scheduler->report({.findings = {{kFactorOfLevel}, {}}});
  rig.submit({{Exponents::one(350377), Range::bits(1, 40)}});
  const Searcher withholding =
      skipping([](const Task&, const Hit& hit) { return hit == kFactorOfLevel; });
  EXPECT_THROW(rig.work(rig.enroll("cheater", 1e9), withholding), Refused);
  EXPECT_THAT(rig.quarantine_reason("cheater"), HasSubstr("missed the known factor 348318885503"));
}

// Alone, a device passes its own audits, so only its counts can give it away.
TEST(Trust, ALoneDeviceThatLosesOnePercentLastsUnder500Units) {
  std::mt19937_64 random(1);
  for (const double expected : {Settings().unit_witnesses, 2 * Settings().unit_witnesses}) {
    std::poisson_distribution<i64> count(expected * 0.99);
    std::vector<int> units(1001);
    for (int& unit : units) {
      for (double suspicion = 0; suspicion <= kSuspicionLimit; ++unit) {
        suspicion = next_suspicion(suspicion, count(random), expected);
      }
    }
    std::ranges::sort(units);
    std::cout << fmt::format("{} witnesses a unit: caught in unit {} (median), {} (99%)\n",
                             expected, units[500], units[990]);
    EXPECT_LE(units[500], 500);
  }
}

TEST(Trust, ADeviceThatTurnsBadLosesAllItsBadUnitsButNotItsOldOnes) {
  std::mt19937_64 random(1);
  Rig rig;
  rig.submit({kEndlessLevel});
  PaperDevice device(rig, "gpu", kGpu);
  while (rig.number("SELECT good_unit FROM device") == 0) ASSERT_TRUE(device.work(random));
  const u64 good_units = device.units;
  device.loss = 0.01;
  while (device.work(random)) ASSERT_LT(device.units, good_units + 2000);
  EXPECT_THAT(rig.quarantine_reason("gpu"), HasSubstr("too few witnesses"));
  EXPECT_GT(rig.number("SELECT count(*) FROM unit"), 0);
  EXPECT_LE(rig.number("SELECT max(id) FROM unit"), good_units);
  EXPECT_EQ(tiling(rig.blocks("ledger")), tiling(rig.blocks("unit")));
}

TEST(Trust, NoHonestDeviceIsQuarantined) {
  constexpr int kDevices = 8;
  const u64 units = test_size("BYDIV_UNITS", 4000);
  std::mt19937_64 random(1);
  Rig rig;
  rig.submit({kEndlessLevel});
  std::vector<PaperDevice> fleet;
  fleet.reserve(kDevices);
  for (int i = 0; i < kDevices; ++i) {  // their units span the range of expected counts
    fleet.emplace_back(rig, std::to_string(i), kGpu * std::exp2(1.0 * i / kDevices));
  }
  for (u64 done = 0, turn = 0; done < units; ++turn) {
    PaperDevice& device = fleet[turn % kDevices];
    done -= device.units;
    ASSERT_TRUE(device.work(random)) << "after " << done << " units";
    done += device.units;
    rig.now += Seconds(30.0 / kDevices);
  }
  EXPECT_EQ(rig.number("SELECT sum(units) FROM workers"), units);
  std::cout << fmt::format("{} units: {} witnesses seen, {} expected\n", units,
                           rig.number("SELECT sum(witnesses_seen) FROM workers"),
                           rig.number("SELECT sum(witnesses_expected) FROM workers"));
}

// One GPU, whose other arithmetic takes 1.8 times as long.
TEST(Trust, AuditsCostALoneGpuUnderThreePercent) {
  const Block level{Exponents::one(140000041), Range::bits(75, 76)};
  const Block slice = piece(
      level, Cut::kRange, {level.range.span.first, prefix_last({level}, Cut::kRange, {10 * kGpu})});
  for (const Block& block : {level, slice}) {
    double worst = 0;
    for (u64 seed = 1; seed <= 10; ++seed) {
      std::mt19937_64 random(seed);
      Rig rig({.seed = seed});
      const i64 job = rig.submit({block});
      PaperDevice device(rig, "gpu", kGpu, 1.8);
      while (device.work(random)) {
      }
      EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
      worst = std::max(worst, device.auditing / device.searching);
    }
    std::cout << fmt::format("{:.0f} s: audits add {:.2f}% at most\n",
                             cost(block, Method::kLadder) / kGpu, 100 * worst);
    EXPECT_GT(worst, 0.018);
    EXPECT_LT(worst, 0.025);
  }
}

TEST(Trust, AProvenDeviceIsAuditedAtTheSetRate) {
  std::mt19937_64 random(1);
  Rig rig;
  rig.submit({kEndlessLevel});
  PaperDevice device(rig, "gpu", kGpu);
  while (rig.number("SELECT proven FROM device") == 0) ASSERT_TRUE(device.work(random));
  EXPECT_NEAR(device.auditing / device.searching, 0.0125, 0.0005);
  device.auditing = device.searching = {};
  for (const u64 end = device.units + 1500; device.units < end;) ASSERT_TRUE(device.work(random));
  EXPECT_NEAR(device.auditing / device.searching, 0.01, 0.0015);
}

}  // namespace
}  // namespace bydiv
