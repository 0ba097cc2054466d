#include "coordinator/scheduler.h"

#include <gmock/gmock.h>

#include "common/cost.h"
#include "coordinator/ledger/ledger.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

using testing::ElementsAre;

constexpr Settings kNoAudits{.audit_rate = 0, .unit_witnesses = 8};

// 1.6 million k, at a cost of 400,000.
const Block kShortLevel{Exponents::one(350377), Range::bits(1, 40)};
// For tests that lease and never search.
const Block kVastLevel{Exponents::one(140000041), Range::bits(75, 76)};

u256 middle_of(const Offer& offer) {
  const auto [first, last] = extent(offer.task.block, offer.cut);
  return first + (last - first) / 2;
}

Region region_of_offers(const std::vector<Offer>& offers) {
  std::vector<Block> blocks;
  std::ranges::transform(offers, std::back_inserter(blocks),
                         [](const Offer& offer) { return offer.task.block; });
  return tiling(blocks);
}

TEST(Scheduler, UnitsFollowTheMeasuredSpeed) {
  Rig rig(kNoAudits);
  rig.submit({kVastLevel, {}, {}, false, kNoWitnesses});
  const i64 session = rig.enroll("gpu", 1e9);  // a thousand times too low
  double seconds = 0;
  for (int unit = 0; unit < 30 && seconds < 25; ++unit) {
    const Offer offer = rig.lease(session);
    seconds = cost(offer.task.block, Method::kLadder) / 1e12;
    Report report = Rig::report_of(session, offer, {}, [](const Task&) { return Findings{}; });
    report.busy = Seconds(seconds);
    rig.scheduler->report(report);
  }
  EXPECT_NEAR(seconds, 30, 5);
}

TEST(Scheduler, EvenTheSlowestDeviceGetsUnitsThatOutweighTheirOverhead) {
  Rig rig(kNoAudits);
  rig.submit({kShortLevel});
  EXPECT_GT(k_count(rig.lease(rig.enroll("crawler", 1)).task.block), 1000);
}

TEST(Scheduler, HigherPriorityGoesFirstAndTheSameJobAddsNothing) {
  Rig rig(kNoAudits);
  const i64 usual = rig.submit({kVastLevel});
  const i64 urgent = rig.submit({kShortLevel}, 5);
  EXPECT_EQ(rig.submit({kShortLevel}, 5), urgent);
  const i64 session = rig.enroll("gpu", 1e9);
  const Offer first = rig.lease(session);
  EXPECT_EQ(first.job, urgent);
  EXPECT_EQ(rig.lease(session).lease, first.lease)
      << "a lease that is not held was lost on its way";
  EXPECT_EQ(rig.lease(session, {first.lease}).job, usual);
}

TEST(Scheduler, TheLastAuditOfAJobWaitsBehindNoWholeUnitOfTheNext) {
  constexpr double kSpeed = 1e9;
  const auto seconds_of = [&](const Offer& offer) {
    return cost(offer.task.block, offer.task.method) / kSpeed;
  };
  Rig rig({.unit_witnesses = 8});
  const i64 ending = rig.submit({kShortLevel});
  rig.submit({kVastLevel});
  const i64 session = rig.enroll("gpu", kSpeed);
  const Offer last = rig.lease(session);
  const Offer ahead = rig.lease(session, {last.lease});
  EXPECT_NEAR(seconds_of(ahead), 4, 0.5);

  rig.scheduler->report(Rig::report_of(session, last));
  const Offer audit = rig.lease(session, {ahead.lease});
  EXPECT_EQ(audit.job, ending);
  EXPECT_NEAR(seconds_of(rig.lease(session, {ahead.lease, audit.lease})), 30, 3);
}

TEST(Scheduler, AReportCountsOnceAndLeavesNoGap) {
  Rig rig(kNoAudits);
  const i64 job = rig.submit({kShortLevel, {}, {}, false, 8});
  const i64 session = rig.enroll("gpu", 1e9);
  const Offer offer = rig.lease(session);
  Offer late_part = offer;
  late_part.task.block.range.span.first = middle_of(offer) + 2;
  for (const Report& report :
       {Rig::report_of(session, offer, middle_of(offer)),
        Rig::report_of(session, offer, middle_of(offer)), Rig::report_of(session, late_part)}) {
    EXPECT_TRUE(rig.scheduler->report(report).wanted ==
                Interval<u256>({middle_of(offer) + 1, u256::ones(40)}));
  }
  const Report whole = Rig::report_of(session, offer);
  EXPECT_FALSE(rig.scheduler->report(whole).wanted);
  EXPECT_FALSE(rig.scheduler->report(whole).wanted);
  EXPECT_EQ(rig.status(job).job.witness_count, std::ssize(whole.findings.witnesses));
  rig.expect_sound();
}

TEST(Scheduler, MalformedCallsChangeNothing) {
  Rig rig(kNoAudits);
  rig.submit({kShortLevel});
  EXPECT_THROW(rig.enroll("gpu", std::nan("")), InputError);
  EXPECT_THROW(rig.enroll("g\npu", 1e9), InputError);
  EXPECT_THROW(rig.lease(12345), NotFound);
  const i64 session = rig.enroll("gpu", 1e9);
  const Offer offer = rig.lease(session);
  Report report = Rig::report_of(session, offer);
  report.busy = Seconds(std::nan(""));
  EXPECT_THROW(rig.scheduler->report(report), InputError);
  EXPECT_THROW(rig.scheduler->report(Rig::report_of(session, offer, u256::ones(40) + 1)),
               InputError);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
  EXPECT_THROW(Rig({.audit_rate = 1.5}), InputError);
}

TEST(Scheduler, AHungDeviceLosesItsLeaseButNotItsFactor) {
  Rig rig(kNoAudits);
  const i64 job = rig.submit({kShortLevel});
  const i64 session = rig.enroll("gpu", 1e9);
  const Offer offer = rig.lease(session);
  Report heartbeat{.session = session, .lease = offer.lease};
  for (int i = 0; i < 10; ++i) {
    rig.pass(Seconds(20));
    ++heartbeat.slices;
    EXPECT_TRUE(rig.scheduler->report(heartbeat).wanted);
  }
  for (const bool open : {true, true, false}) {
    rig.pass(Seconds(25));
    EXPECT_EQ(rig.scheduler->report(heartbeat).wanted.has_value(), open);
  }
  rig.scheduler->report(Rig::report_of(session, offer));
  EXPECT_THAT(rig.factors(job), testing::Contains(Hit{350377, 348318885503}));
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
  EXPECT_EQ(region_of_offers(rig.drain({session})), Region(kShortLevel));
}

TEST(Scheduler, AfterARestartLeasesGetAFreshTermAndLapseOneByOne) {
  Rig rig(kNoAudits);
  rig.submit({kVastLevel});
  for (int i = 0; i < 20; ++i) rig.lease(rig.enroll(std::to_string(i), 1e9));
  rig.now += Seconds(3600);
  rig.restart();
  const auto open = [&] { return rig.number("SELECT open_leases FROM jobs"); };
  rig.pass(Seconds(59));
  EXPECT_EQ(open(), 20);
  rig.pass(Seconds(16));
  EXPECT_THAT(open(), testing::AllOf(testing::Gt(0), testing::Lt(20)));
  rig.pass(Seconds(16));
  EXPECT_EQ(open(), 0);
}

TEST(Scheduler, ASearchResumesAtOnceAndLeavesOtherJobsAlone) {
  Rig rig(kNoAudits);
  const i64 job = rig.submit({kShortLevel});
  rig.submit({kVastLevel}, -1);
  const i64 session = rig.enroll("gpu", 1e9);
  const Offer offer = rig.lease(session);
  rig.scheduler->report(Rig::report_of(session, offer, middle_of(offer)));
  rig.restart(/*embedded=*/true);
  EXPECT_EQ(rig.submit({kShortLevel}), job);
  const i64 next = rig.enroll("gpu", 1e9);
  EXPECT_EQ(region_of_offers(rig.drain({next})),
            Region({kShortLevel.exponents, Range::bits(39, 40)}));
  EXPECT_TRUE(rig.scheduler->acquire(next, {}).idle);
}

TEST(Scheduler, ARestoredDatabaseHonoursNoOldLease) {
  Rig rig(kNoAudits);
  rig.submit({kShortLevel});
  const i64 session = rig.enroll("gpu", 1e9);
  const Offer offer = rig.lease(session);
  close_all_sessions(*rig.store, rig.now);
  EXPECT_FALSE(rig.scheduler->report(Rig::report_of(session, offer)).wanted);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
  EXPECT_THROW(rig.lease(session), NotFound);
}

TEST(Scheduler, TheEndOfAJobDoesNotWaitForTheSlowest) {
  Rig rig(kNoAudits);
  const i64 job = rig.submit({kShortLevel});
  const i64 slow = rig.enroll("slow", 4e3);
  const Offer held = rig.lease(slow);
  rig.scheduler->report(Rig::report_of(slow, held, middle_of(held) / 4));
  rig.drain({rig.enroll("fast", 4e6)});
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
  EXPECT_FALSE(rig.scheduler->report(Rig::report_of(slow, held)).wanted);
  EXPECT_EQ(tiling(rig.blocks("unit")), Region(kShortLevel));
}

TEST(Scheduler, EqualDevicesShareTheLastUnit) {
  Rig rig(kNoAudits);
  rig.submit({kVastLevel});
  const double speed = cost(kVastLevel, Method::kLadder) / 20;
  const i64 first = rig.enroll("first", speed);
  const Offer whole = rig.lease(first);
  ASSERT_EQ(whole.task.block, kVastLevel);
  const Offer tail = rig.lease(rig.enroll("second", speed));
  EXPECT_NEAR(cost(tail.task.block, Method::kLadder) / speed, 10, 0.5);
  const auto wanted = rig.scheduler->report({.session = first, .lease = whole.lease}).wanted;
  EXPECT_TRUE(wanted ==
              Interval<u256>({kVastLevel.range.span.first, tail.task.block.range.span.first - 1}));
}

TEST(Scheduler, AFactorCallsOffHigherRangesButNotLowerOnes) {
  Rig rig(kNoAudits);
  const Hit factor{350377, 348318885503};
  const i64 job =
      rig.submit({{Exponents::one(350377), Range::bits(30, 60)}, {}, AfterFactor::kStop});
  std::vector<std::pair<i64, Offer>> leases;
  while (leases.empty() || leases.back().second.task.block.range.span.first < factor.divisor) {
    const i64 session = rig.enroll(std::to_string(leases.size()), 2e3);
    leases.emplace_back(session, rig.lease(session));
  }
  ASSERT_GE(leases.size(), 3U);
  const auto [above_session, above] = leases.back();
  leases.pop_back();
  EXPECT_TRUE(above.report_factors_at_once);
  for (; !leases.empty(); leases.pop_back()) {
    EXPECT_EQ(rig.status(job).job.state, JobState::kActive);
    rig.scheduler->report(Rig::report_of(leases.back().first, leases.back().second));
    EXPECT_FALSE(rig.scheduler->report({.session = above_session, .lease = above.lease}).wanted);
  }
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
  EXPECT_THAT(rig.factors(job), ElementsAre(factor));
  EXPECT_EQ(tiling(rig.blocks("ledger")), tiling(rig.blocks("unit")));
  EXPECT_LT(rig.blocks("ledger").at(0).range.span.last, above.task.block.range.span.first);
}

TEST(Scheduler, ASweepDropsFactoredExponentsFromDeeperLevels) {
  Rig rig(kNoAudits);
  const Block sweep{{{1000, 1300}}, Range::bits(1, 32)};
  const i64 job = rig.submit({sweep, {}, AfterFactor::kStop});
  const std::vector<Offer> offers = rig.drain({rig.enroll("gpu", 1e9)});
  std::vector<Hit> smallest = search_honestly({sweep}).factors;
  keep_first_of_each_exponent(smallest);
  EXPECT_EQ(rig.factors(job), smallest);
  EXPECT_GT(offers.size(), 2U);
  for (const Offer& offer : offers) {
    for (const Hit& factor : smallest) {
      EXPECT_FALSE(has_exponent(offer.task.block, factor.exponent) &&
                   factor.divisor < offer.task.block.range.span.first);
    }
  }
  // What was called off is still there to be searched.
  const i64 all = rig.submit({sweep});
  rig.drain({rig.enroll("gpu", 1e9)});
  EXPECT_EQ(rig.factors(all), search_honestly({sweep}).factors);
  EXPECT_EQ(tiling(rig.blocks("unit")), Region(sweep));
  rig.expect_sound();
}

TEST(Scheduler, AUnitThatFailsOnThreeDevicesIsSetAsideUntilItIsRetried) {
  Rig rig(kNoAudits);
  const i64 job = rig.submit({kShortLevel});
  const std::vector<i64> sessions{rig.enroll("a", 1e9), rig.enroll("b", 1e9), rig.enroll("c", 1e9)};
  for (const i64 session : sessions) {
    rig.scheduler->report({.session = session,
                           .lease = rig.lease(session).lease,
                           .ending = Report::Ending::kFailed,
                           .error = "out of memory"});
    EXPECT_FALSE(rig.work(session)) << "it is left to the others";
  }
  EXPECT_EQ(rig.status(job).job.state, JobState::kStalled);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);
  const auto shown = rig.store->read([](Connection& db) { return set_aside_units(db, 10); });
  ASSERT_EQ(shown.size(), 1U);
  EXPECT_THAT(shown[0].last_error, testing::HasSubstr("out of memory"));

  EXPECT_EQ(rig.scheduler->retry(job), 1);
  EXPECT_EQ(region_of_offers(rig.drain(sessions)), Region(kShortLevel));
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
}

TEST(Scheduler, AUnitThatKillsItsWorkersIsNotTriedForever) {
  Rig rig(kNoAudits);
  const i64 job = rig.submit({kShortLevel});
  int tries = 0;
  for (; rig.scheduler->acquire(rig.enroll("gpu", 1e9), {}).offer; ++tries) {
    ASSERT_LT(tries, 100);
    rig.pass(Seconds(61));
  }
  EXPECT_EQ(tries, 10);
  EXPECT_EQ(rig.status(job).job.state, JobState::kStalled);

  const auto alarms = [](Connection& db) { return set_aside_units(db, 10).size(); };
  EXPECT_EQ(rig.store->read(alarms), 1U);
  rig.steer(Steering::Action::kCancel, {job});
  EXPECT_EQ(rig.store->read(alarms), 0U);
}

TEST(Scheduler, ACancelledJobKeepsWhatWasSearchedAndResumes) {
  Rig rig(kNoAudits);
  const i64 job = rig.submit({kShortLevel});
  const i64 session = rig.enroll("gpu", 1e9);
  const Offer offer = rig.lease(session);
  rig.scheduler->report(Rig::report_of(session, offer, middle_of(offer)));
  rig.steer(Steering::Action::kCancel, {job});
  EXPECT_EQ(rig.status(job).job.state, JobState::kCancelled);
  EXPECT_FALSE(rig.scheduler->report(Rig::report_of(session, offer)).wanted);
  EXPECT_TRUE(rig.scheduler->acquire(session, {}).idle);
  EXPECT_THROW(rig.steer(Steering::Action::kCancel, {99}), NotFound);
  rig.submit({kShortLevel});
  EXPECT_EQ(region_of_offers(rig.drain({session})),
            Region({kShortLevel.exponents, Range::bits(39, 40)}));
}

TEST(Scheduler, OverlappingJobsSearchNothingTwice) {
  Rig rig(kNoAudits);
  const Block blocks[] = {{{{1000, 1400}}, Range::bits(1, 24)},
                          {{{1200, 1600}}, Range::bits(20, 25)},
                          {Exponents::list({1009, 1399, 1601}), Range::bits(1, 27)},
                          {{{1300, 1700}}, {Range::Axis::kK, {1, 20'000}}}};
  const i64 one = rig.enroll("one", 1e9);
  const i64 other = rig.enroll("other", 1e9);
  Region all;
  for (const Block& block : blocks) {
    rig.submit({block});
    all += Region(block);
  }
  const Offer held = rig.lease(one);
  std::vector<Offer> offers = rig.drain({other});
  EXPECT_EQ(rig.number("SELECT count(*) FROM jobs WHERE state = 'done'"), 0);
  rig.scheduler->report(Rig::report_of(one, held));
  offers.push_back(held);
  std::ranges::copy(rig.drain({other}), std::back_inserter(offers));
  EXPECT_EQ(region_of_offers(offers), all);
  EXPECT_EQ(rig.number("SELECT count(*) FROM jobs WHERE state = 'done'"), 4);
}

TEST(Scheduler, AnImportedRangeIsNotSearchedAndShowsAsImported) {
  Rig rig(kNoAudits);
  rig.store->write([](Connection& db) {
    add_coverage(db, {kShortLevel.exponents, Range::bits(1, 39)}, Source::kImported);
  });
  rig.submit({kShortLevel});
  EXPECT_EQ(region_of_offers(rig.drain({rig.enroll("gpu", 1e9)})),
            Region({kShortLevel.exponents, Range::bits(39, 40)}));
  EXPECT_EQ(rig.number("SELECT bits_high FROM coverage WHERE source = 'imported'"), 39);
  EXPECT_EQ(rig.number("SELECT bits_high FROM coverage WHERE source = 'searched'"), 40);
}

TEST(Scheduler, TinyExponentsEndWhereTheirFactorsDo) {
  Rig rig;
  const Block block{{{2, 31}}, Range::bits(0, 128)};
  const i64 job = rig.submit({block});
  rig.drain({rig.enroll("gpu", 1e9)});
  EXPECT_THAT(rig.factors(job), ElementsAre(Hit{11, 23}, Hit{11, 89}, Hit{23, 47}, Hit{23, 178481},
                                            Hit{29, 233}, Hit{29, 1103}, Hit{29, 2089}));
  EXPECT_EQ(tiling(rig.blocks("ledger")), Region(block));
  rig.expect_sound();
}

TEST(Scheduler, TheCountOfWitnessesIsExactHoweverTheJobIsCut) {
  for (const Block& block : {kShortLevel, Block{{{2, 400}}, Range::bits(1, 18)}}) {
    const Findings truth = search_with_gmp(
        {piece(block, Cut::kRange, {2, block.range.span.last / 16}), Method::kLadder, 5});
    for (const double speed : {8e2, 1e9}) {
      Rig rig({.audit_rate = 0.5});
      const Block part = piece(block, Cut::kRange, {2, block.range.span.last / 16});
      rig.submit({part});  // the ledger must not spare the next job any work
      rig.drain({rig.enroll("first", 1e9)});
      const i64 job = rig.submit({part, {}, {}, false, 5});
      rig.drain({rig.enroll("a", speed), rig.enroll("b", speed), rig.enroll("first", 1e9)});
      EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
      EXPECT_EQ(rig.status(job).job.witness_count, std::ssize(truth.witnesses));
    }
  }
}

TEST(Scheduler, AVastSweepIsOneRow) {
  Rig rig;
  const char* const size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
  const i64 empty = rig.number(size);
  rig.submit({{{{1'000'000'000, 10'000'000'000}}, Range::bits(1, 64)}});
  rig.lease(rig.enroll("gpu", 1e12));
  EXPECT_EQ(rig.number("SELECT count(*) FROM piece"), 1);
  EXPECT_EQ(rig.number(size), empty);
}

TEST(Scheduler, ThroughputIsThinnedWithAgeAndKeepsItsSum) {
  constexpr i64 kReports = 30 * 48;
  Rig rig(kNoAudits);
  const i64 id = rig.enroll("gpu", 1e9);
  for (i64 i = 0; i < kReports; ++i) {
    rig.now += Seconds(1800);
    rig.scheduler->change([&](Transaction& tx) {
      Session session = find_session(tx.db, id).value_or(Session{});
      keep_online(tx, session);
      record_work(tx, session, {1e9, 1000, 1}, Seconds(1));
    });
    rig.scheduler->tick();
  }
  EXPECT_EQ(rig.number("SELECT sum(k) FROM throughput"), kReports * 1000);
  EXPECT_LE(rig.number("SELECT count(*) FROM throughput WHERE period_seconds = 60"), 7 * 2);
  EXPECT_LE(rig.number("SELECT count(*) FROM throughput WHERE period_seconds = 3600"), 15 * 24);
  rig.now += Seconds(800 * 86400);
  rig.scheduler->tick();
  EXPECT_EQ(rig.number("SELECT count(*) FROM throughput"), 0);
}

}  // namespace
}  // namespace bydiv
