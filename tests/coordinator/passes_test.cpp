// Lattice passes in the scheduler: how they are cut, shared, finished, audited and withdrawn.
#include "coordinator/jobs/passes.h"

#include <gmock/gmock.h>

#include "common/lattice.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/trust/quarantine.h"
#include "coordinator/trust/verify.h"
#include "tests/support/paper_fleet.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Large enough for its witnesses to be counted, and small enough to have few classes.
constexpr u64 kPassExponent = 1009;
const Hit kPassFactor{kPassExponent, 3454817};

Block pass_levels(int low, int high, Form form = {}) {
  return {Exponents::one(kPassExponent), Range::bits(low, high), form};
}

class Passes : public testing::Test {
 protected:
  static constexpr Settings kFewWitnesses{.audit_rate = 0.2, .unit_witnesses = 16};

  // A speed at which the pass takes about this many units.
  static double speed_for(const Block& block, double units) {
    return cost(whole_pass(block), Method::kLattice) / units / Settings{}.unit.count();
  }

  i64 enroll(const std::string& name, double units = 8) {
    return rig.enroll(name, speed_for(block, units), 0, Abilities::all());
  }

  i64 submit(const Block& wanted) {
    return rig.submit({.block = wanted, .method = Method::kLattice});
  }

  // The device works until it is given nothing more, or is quarantined.
  void work_until_refused(i64 session, const Searcher& searcher) {
    try {
      while (rig.work(session, searcher)) {
      }
    } catch (const Refused& error) {
      EXPECT_THAT(error.what(), HasSubstr("quarantined"));
    }
  }

  Rig rig{kFewWitnesses};
  const Block block = pass_levels(21, 27);
};

// A device whose lattice loses the witnesses for which `lost` holds. Its ladder is sound.
Searcher lattice_losing(const std::function<bool(const Task&, const Hit&)>& lost) {
  return [lost](const Task& task) {
    Findings findings = search_honestly(task);
    if (task.method != Method::kLattice) return findings;
    std::erase_if(findings.witnesses, [&](const Hit& hit) { return lost(task, hit); });
    return findings;
  };
}

TEST_F(Passes, TheLedgerGetsNothingBeforeEveryStrandIsThrough) {
  const i64 job = submit(block);
  const std::vector sessions{enroll("a"), enroll("b")};
  double left = rig.status(job).left.k;
  for (size_t turn = 0; rig.number("SELECT count(*) FROM pass WHERE finished") == 0; ++turn) {
    EXPECT_THAT(rig.blocks("ledger"), IsEmpty());
    const Offer offer = rig.work(sessions[turn % 2]).value();
    const Interval<u256> classes = offer.task.block.classes.value();
    EXPECT_EQ(strand_at(classes.first, kPassExponent), strand_at(classes.last, kPassExponent));
    EXPECT_LE(rig.status(job).left.k, left);
    left = rig.status(job).left.k;
    rig.expect_sound();
  }
  EXPECT_THAT(rig.blocks("ledger"), ElementsAre(block));
  EXPECT_GE(rig.number("SELECT count(*) FROM unit"), 4);
  EXPECT_GE(rig.number("SELECT count(*) FROM audit WHERE pass_id IS NOT NULL"), 1);
  EXPECT_EQ(rig.status(job).job.state, JobState::kActive);

  rig.drain(sessions);
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
  EXPECT_THAT(rig.factors(job), ElementsAre(kPassFactor));
  EXPECT_EQ(rig.number("SELECT count(*) FROM pass_hit"), 0);
  EXPECT_EQ(rig.quarantine_reason("a") + rig.quarantine_reason("b"), "");
  rig.expect_sound();
}

TEST_F(Passes, ProgressSurvivesALapseAndARestart) {
  const i64 job = submit(block);
  const i64 session = enroll("a");
  const Offer offer = rig.lease(session);
  const u256 reached = offer.task.block.classes.value().last / 2;
  rig.scheduler->report(Rig::report_of(session, offer, reached));
  const JobStatus status = rig.status(job);
  const double share =
      k_count(piece(offer.task.block, Cut::kClasses, {0, reached})) / k_count(block);
  EXPECT_NEAR(1 - status.left.k / status.job.total.k, share, 0.01);
  EXPECT_NEAR(1 - status.left.cost / status.job.total.cost, share, 0.01);

  rig.restart();
  rig.pass(Seconds(200));
  EXPECT_EQ(rig.lease(enroll("b")).task.block.classes.value().first, reached + 1);
  rig.expect_sound();
}

TEST_F(Passes, AnotherJobGoesOnWithACancelledJobsPass) {
  const i64 first = submit(block);
  const i64 session = enroll("a");
  ASSERT_TRUE(rig.work(session));
  rig.steer(Steering::Action::kCancel, {first});

  const i64 wider = rig.submit({.block = pass_levels(20, 28)});
  rig.drain({session});
  EXPECT_EQ(rig.status(wider).job.state, JobState::kDone);
  EXPECT_EQ(rig.number("SELECT count(*) FROM unit WHERE pass_id = 1 AND class_first = 0"), 1);
  EXPECT_EQ(rig.number("SELECT count(DISTINCT job_id) FROM unit WHERE pass_id = 1"), 2);
  EXPECT_THAT(rig.blocks("ledger"), ElementsAre(pass_levels(20, 28)));
  rig.expect_sound();
}

TEST_F(Passes, TwoJobsShareOne) {
  const i64 first = submit(block);
  const i64 second = rig.submit({.block = block}, 1);
  rig.scheduler->change(
      [&](Transaction& tx) { (void)open_pass(tx, load_job(tx.db, first), block, 0); });
  rig.drain({enroll("a"), enroll("b")});
  EXPECT_EQ(rig.status(first).job.state, JobState::kDone);
  EXPECT_EQ(rig.status(second).job.state, JobState::kDone);
  EXPECT_EQ(rig.number("SELECT count(*) FROM pass"), 1);
  EXPECT_EQ(rig.number("SELECT count(*) FROM unit WHERE pass_id IS NULL"), 0);
  rig.expect_sound();
}

TEST_F(Passes, AJobThatStopsAtItsFirstFactorGetsTheSmallest) {
  const Block two_factors{Exponents::one(113), Range::bits(11, 17)};
  const i64 job = rig.submit(
      {.block = two_factors, .method = Method::kLattice, .after_factor = AfterFactor::kStop});
  rig.drain({enroll("a")});
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
  EXPECT_THAT(rig.factors(job), ElementsAre(Hit{113, 3391}));
  rig.expect_sound();
}

TEST_F(Passes, ByNameItSearchesAnyExponentsOfEitherForm) {
  for (const Form form : {Form::kMersenne, Form::kWagstaff}) {
    const Block sweep{{{3, 60}}, Range::bits(1, 22), form};
    const i64 job = rig.submit({.block = sweep, .method = Method::kLattice});
    rig.drain({enroll("a", 1)});
    EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
    EXPECT_EQ(rig.factors(job), search_honestly({sweep}).factors);
  }
  EXPECT_GT(rig.number("SELECT count(*) FROM pass"), 20);
  rig.expect_sound();
}

TEST_F(Passes, AnOldWorkerGetsNoneOfItAndIsIdle) {
  submit(block);
  rig.submit({.block = pass_levels(1, 20, Form::kWagstaff)});
  rig.submit({.block = {Exponents::one(kPassExponent),
                        {Range::Axis::kK, {u256{1} << 130, u256{1} << 130}}}});
  const Dispatch dispatch = rig.scheduler->acquire(rig.enroll("old", 1e6), {});
  EXPECT_FALSE(dispatch.offer);
  EXPECT_TRUE(dispatch.idle);
}

TEST_F(Passes, FailuresSetTheJobAsideUntilItIsRetried) {
  const i64 job = submit(block);
  for (const std::string name : {"a", "b", "c"}) {
    const i64 session = enroll(name);
    rig.scheduler->report({.session = session,
                           .lease = rig.lease(session).lease,
                           .ending = Report::Ending::kFailed,
                           .error = "it broke"});
    rig.scheduler->unregister(session);
  }
  EXPECT_EQ(rig.status(job).job.state, JobState::kStalled);
  rig.scheduler->retry(job);
  rig.drain({enroll("d")});
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
  rig.expect_sound();
}

TEST_F(Passes, AQuarantineReopensOnlyThatDevicesClasses) {
  const i64 job = submit(block);
  const i64 good = enroll("good");
  rig.drain({enroll("bad"), good});
  const i64 kept = rig.number("SELECT count(*) FROM unit WHERE device_id = 1");
  rig.scheduler->change([](Transaction& tx) { quarantine(tx, 2, "the test says so", 1); });
  EXPECT_THAT(rig.blocks("ledger"), IsEmpty());
  EXPECT_EQ(rig.status(job).job.state, JobState::kActive);
  EXPECT_EQ(rig.number("SELECT count(*) FROM unit"), kept);
  rig.expect_sound();

  rig.drain({good});
  EXPECT_THAT(rig.blocks("ledger"), ElementsAre(block));
  EXPECT_EQ(rig.number("SELECT count(*) FROM pass"), 1);
  EXPECT_EQ(rig.quarantine_reason("good"), "");
  rig.expect_sound();
}

TEST_F(Passes, VerifyNoticesAPassThatLacksClasses) {
  submit(block);
  rig.drain({enroll("a")});
  rig.store->write([](Connection& db) { db.run("DELETE FROM unit WHERE id = 2"); });
  EXPECT_THAT(verify_store(*rig.store).problems, testing::Contains(HasSubstr("pass 1: ")));
}

TEST_F(Passes, ADeviceThatSkipsAStrandIsCaughtInThatStrandsFirstUnit) {
  for (const Strand skipped : kStrands) {
    Rig fresh(kFewWitnesses);
    const Block wide = pass_levels(24, 30);
    fresh.submit({.block = wide, .method = Method::kLattice});
    const i64 session = fresh.enroll("bad", speed_for(wide, 0.5), 0, Abilities::all());
    const Searcher searcher =
        lattice_losing([&](const Task&, const Hit& hit) { return strand_of(hit) == skipped; });
    EXPECT_ANY_THROW(while (fresh.work(session, searcher)){});
    EXPECT_THAT(fresh.quarantine_reason("bad"), HasSubstr("it reported 0 witnesses"));
    EXPECT_THAT(fresh.blocks("ledger"), IsEmpty());
  }
}

// With the default settings, and no second device to compare it with.
TEST(PassAudit, ALoneDeviceThatClipsTheOuterHundredthOfEachRingIsCaughtInItsFirstPass) {
  Rig rig;
  const Block level = pass_levels(33, 34);
  const i64 job = rig.submit({.block = level, .method = Method::kLattice});
  const double speed = cost(whole_pass(level), Method::kLattice) / 10;
  const i64 session = rig.enroll("bad", speed, 0, Abilities::all());
  const Searcher searcher = lattice_losing([](const Task& task, const Hit& hit) {
    const Interval<u256> ring = task.block.range.span;
    return strand_of(hit) != Strand::kLinear &&
           hit.divisor > ring.last - (ring.last - ring.first) / 100;
  });
  EXPECT_ANY_THROW(while (rig.work(session, searcher)){});
  EXPECT_THAT(rig.quarantine_reason("bad"), HasSubstr("an audit of a lattice pass"));
  EXPECT_THAT(rig.blocks("ledger"), IsEmpty());
  EXPECT_EQ(rig.status(job).job.state, JobState::kActive);
}

TEST(PassAudit, TheLadderFindsWhatAHundredthOfTheClassesHeld) {
  Rig rig({.audit_rate = 1, .unit_witnesses = 100});
  const Block level = pass_levels(29, 30);
  rig.submit({.block = level, .method = Method::kLattice});
  const i64 session =
      rig.enroll("bad", cost(whole_pass(level), Method::kLattice) / 10, 0, Abilities::all());
  const Searcher searcher = lattice_losing([](const Task& task, const Hit& hit) {
    return strand_of(hit) != Strand::kLinear &&
           position_in_pass(task.block, hit).value() % 100 == 7;
  });
  EXPECT_ANY_THROW(while (rig.work(session, searcher)){});
  EXPECT_THAT(rig.quarantine_reason("bad"), HasSubstr("an audit of a lattice pass"));
}

TEST_F(Passes, AnAuditorThatMissesAWitnessIsBlamedAndNotThePass) {
  const i64 job = submit(block);
  const i64 good = enroll("good");
  while (rig.number("SELECT count(*) FROM pass WHERE finished") == 0) rig.work(good);
  work_until_refused(enroll("bad"), [](const Task&) { return Findings{}; });
  EXPECT_NE(rig.quarantine_reason("bad"), "");
  rig.drain({good});
  EXPECT_EQ(rig.quarantine_reason("good"), "");
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
}

// These run at a GPU's size, with devices that only draw their counts of witnesses.
constexpr double kPassGpuSpeed = 8e11;

Block wavefront(int low, int high) { return {Exponents::one(140'000'041), Range::bits(low, high)}; }

void work_on_paper(std::vector<PaperDevice> devices) {
  std::mt19937_64 random(1);
  for (bool worked = true; worked;) {
    worked = false;
    for (PaperDevice& device : devices) worked |= device.work(random);
  }
}

TEST(AutomaticPasses, NeighbouringLevelsGoTogetherUnlessAFactorCanEndTheJob) {
  for (const bool stops : {false, true}) {
    Rig rig;
    const i64 job =
        rig.submit({.block = wavefront(74, 77),
                    .after_factor = stops ? AfterFactor::kFinishLevel : AfterFactor::kContinue});
    work_on_paper({PaperDevice(rig, "gpu", kPassGpuSpeed, 0, Abilities::all())});
    EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
    const std::vector one_by_one{wavefront(74, 75), wavefront(75, 76), wavefront(76, 77)};
    EXPECT_EQ(rig.blocks("pass"), stops ? one_by_one : std::vector{wavefront(74, 77)});
  }
}

TEST(AutomaticPasses, ShallowWorkAndAWitnessLevelOfTheUsersStayLinear) {
  Rig rig;
  rig.submit({.block = wavefront(1, 66)});
  rig.submit({.block = wavefront(75, 76), .witness_bits = 32});
  work_on_paper({PaperDevice(rig, "gpu", kPassGpuSpeed, 0, Abilities::all())});
  EXPECT_EQ(rig.number("SELECT count(*) FROM job WHERE state = 1"), 2);
  EXPECT_THAT(rig.blocks("pass"), IsEmpty());
}

TEST(AutomaticPasses, AnOldWorkerKeepsAShareOfTheRangeAndFinishesAlone) {
  Rig rig;
  const i64 job = rig.submit({.block = wavefront(76, 78)});
  PaperDevice fresh(rig, "new", kPassGpuSpeed, 0, Abilities::all());
  PaperDevice old(rig, "old", kPassGpuSpeed / 4);
  std::mt19937_64 random(1);
  for (int turn = 0; turn < 3; ++turn) EXPECT_TRUE(fresh.work(random) && old.work(random));
  EXPECT_EQ(rig.number("SELECT count(*) FROM unit WHERE device_id = 2 AND method = 2"), 0);
  EXPECT_GT(rig.number("SELECT count(*) FROM unit WHERE device_id = 2"), 0);
  EXPECT_GT(rig.number("SELECT count(*) FROM unit WHERE device_id = 1 AND method = 2"), 0);

  rig.pass(Seconds(200));  // the new worker has gone
  while (old.work(random)) rig.pass(Seconds(30));
  rig.pass(Seconds(200));
  EXPECT_THAT(rig.blocks("ledger"), ElementsAre(wavefront(76, 78)));
  EXPECT_EQ(rig.number("SELECT count(*) FROM piece WHERE job_id = " + std::to_string(job)), 0);
}

TEST(AutomaticPasses, WitnessCountsShowADeviceThatSkipsAHundredthOfTheClasses) {
  Rig rig;
  rig.submit({.block = wavefront(78, 84)});
  PaperDevice honest(rig, "honest", kPassGpuSpeed, 0, Abilities::all());
  PaperDevice bad(rig, "bad", kPassGpuSpeed, 0, Abilities::all());
  bad.loss = 0.01;
  std::mt19937_64 random(1);
  while (bad.work(random)) honest.work(random);
  EXPECT_THAT(rig.quarantine_reason("bad"), HasSubstr("too few witnesses"));
  EXPECT_LT(bad.units, 250U);
  EXPECT_EQ(rig.quarantine_reason("honest"), "");
  EXPECT_THAT(rig.blocks("ledger"), IsEmpty());
}

}  // namespace
}  // namespace bydiv
