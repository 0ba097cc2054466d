// Pausing, priorities, draining, the queue, the fleet's history, and a clock that is set.
#include <gmock/gmock.h>

#include "coordinator/leasing/queue.h"
#include "coordinator/queries/fleet_history.h"
#include "coordinator/store/history.h"
#include "proto/bydiv/v1/operator.pb.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using Action = Steering::Action;

// A device of this speed needs many units for each job.
constexpr double kCrawl = 1e3;
const JobSpec kFirstJob{{Exponents::one(350377), Range::bits(30, 40)}};
const JobSpec kSecondJob{{Exponents::one(138336113), Range::bits(40, 49)}};

class Steered : public testing::Test {
 protected:
  i64 enroll_current(const std::string& name) {
    return rig_.scheduler->register_device({.worker = name,
                                            .device_id = name + "-gpu",
                                            .device_name = "device",
                                            .program_version = "test",
                                            .speed = kCrawl,
                                            .can_drain = true});
  }

  // Reports the first half of the lease.
  Receipt report_half(i64 session, const Offer& offer, Seconds busy = {}) {
    const auto [first, last] = extent(offer.task.block, offer.cut);
    Report report = Rig::report_of(session, offer, first + (last - first) / 2);
    report.busy = busy;
    return rig_.scheduler->report(report);
  }

  QueueStatus queue() {
    return rig_.store->read(
        [&](Connection& db) { return queue_status(db, rig_.scheduler->now()); });
  }

  std::vector<std::string> events(const v1::ListEventsRequest& request) {
    v1::ListEventsResponse page;
    rig_.store->read([&](Connection& db) { list_events(db, request, page); });
    std::vector<std::string> texts;
    for (const v1::Event& event : page.events()) texts.push_back(event.text());
    return texts;
  }

  v1::GetFleetReportResponse fleet_report(v1::GetFleetReportRequest::Period period) {
    v1::GetFleetReportRequest request;
    request.set_period(period);
    v1::GetFleetReportResponse report;
    rig_.store->read([&](Connection& db) { report_fleet(db, rig_.now, request, report); });
    return report;
  }

  Rig rig_{{.audit_rate = 0, .unit_witnesses = 4}};
  const i64 first_ = rig_.submit(kFirstJob);
  const i64 second_ = rig_.submit(kSecondJob);
};

TEST_F(Steered, APausedJobLosesItsLeasesAndWaitsThroughARestart) {
  const i64 session = rig_.enroll("gpu", kCrawl);
  const Offer offer = rig_.lease(session);
  report_half(session, offer);
  rig_.steer(Action::kPause, {first_});
  EXPECT_FALSE(rig_.scheduler->report(Rig::report_of(session, offer)).wanted);
  rig_.restart();
  EXPECT_EQ(rig_.number("SELECT id FROM jobs WHERE state = 'paused'"), first_);
  for (const Offer& other : rig_.drain({session})) EXPECT_EQ(other.job, second_);
  EXPECT_TRUE(rig_.scheduler->acquire(session, {}).idle);

  EXPECT_THAT(rig_.scheduler->steer({Action::kResume}), ElementsAre(first_));
  rig_.drain({session});
  EXPECT_EQ(rig_.number("SELECT count(*) FROM jobs WHERE state = 'done'"), 2);
  Region both(kFirstJob.block);
  both += Region(kSecondJob.block);
  EXPECT_EQ(tiling(rig_.blocks("unit")), both);
  rig_.expect_sound();
}

TEST(Steering, TheAuditsOfAPausedJobWaitToo) {
  Rig rig({.audit_rate = 1});
  const i64 job = rig.submit(kFirstJob);
  const i64 session = rig.enroll("gpu", 1e9);
  ASSERT_TRUE(rig.work(session));
  rig.steer(Action::kPause, {job});
  EXPECT_FALSE(rig.work(session));
  EXPECT_EQ(rig.submit(kFirstJob), job);
  EXPECT_EQ(rig.drain({session}).size(), 1U) << "submitting it again resumes it";
  EXPECT_EQ(rig.status(job).job.state, JobState::kDone);
}

TEST_F(Steered, ANewOrderTakesBackTheLeasesThatAreOutOfTurn) {
  const i64 session = rig_.enroll("gpu", kCrawl);
  const Offer offer = rig_.lease(session);
  rig_.steer(Action::kSetPriority, {second_}, -1);
  EXPECT_TRUE(report_half(session, offer).wanted) << "the order is as it was";
  rig_.steer(Action::kSetPriority, {first_}, -2);
  EXPECT_FALSE(report_half(session, offer).wanted);
  rig_.restart();
  EXPECT_EQ(rig_.lease(session).job, second_);

  rig_.steer(Action::kPause, {second_});
  const Offer again = rig_.lease(session);
  EXPECT_EQ(again.job, first_);
  rig_.steer(Action::kResume, {second_});
  EXPECT_FALSE(report_half(session, again).wanted);
}

TEST_F(Steered, ACommandIsAllOrNothingAndResumesACancelledJobOnlyByName) {
  EXPECT_THROW(rig_.steer(Action::kCancel, {first_, 99}), NotFound);
  EXPECT_EQ(queue().active, 2);
  rig_.steer(Action::kPause, {first_});
  EXPECT_THAT(rig_.scheduler->steer({Action::kCancel}), ElementsAre(first_, second_));
  EXPECT_EQ(queue().finished, 2);
  EXPECT_THAT(rig_.scheduler->steer({Action::kResume}), ElementsAre());
  rig_.steer(Action::kResume, {second_});
  EXPECT_EQ(rig_.lease(rig_.enroll("gpu", kCrawl)).job, second_);
}

TEST_F(Steered, ADrainedWorkerIsToldToLeaveAndTakesWorkWhenItReturns) {
  const i64 session = enroll_current("node7");
  const i64 other = enroll_current("node8");
  const Offer offer = rig_.lease(session);
  EXPECT_THROW(rig_.scheduler->drain("nobody"), NotFound);
  EXPECT_EQ(rig_.scheduler->drain("node7").leaving, 1);
  rig_.restart();
  EXPECT_TRUE(report_half(session, offer).drain);
  EXPECT_EQ(rig_.number("SELECT count(*) FROM coverage"), 1) << "its last report counts";
  const Dispatch answer = rig_.scheduler->acquire(session, {offer.lease});
  EXPECT_TRUE(answer.drain && !answer.offer);
  EXPECT_FALSE(report_half(other, rig_.lease(other)).drain);
  rig_.scheduler->unregister(session);
  EXPECT_TRUE(rig_.scheduler->acquire(enroll_current("node7"), {}).offer);
}

TEST_F(Steered, ADrainedWorkerOfTheFirstReleaseLosesItsLeasesAndWaits) {
  const i64 session = rig_.scheduler->register_device({"old", "gpu", "device", "0.1.0", kCrawl});
  const Offer offer = rig_.lease(session);
  const Drained drained = rig_.scheduler->drain("gpu");
  EXPECT_EQ(drained.leaving, 0);
  EXPECT_EQ(drained.staying, 1);
  EXPECT_FALSE(report_half(session, offer).wanted);
  const Dispatch answer = rig_.scheduler->acquire(session, {});
  EXPECT_TRUE(answer.idle && !answer.offer && !answer.drain);
}

TEST_F(Steered, TheQueueEndsWhenTheDevicesOnlineHaveDoneTheActiveJobs) {
  EXPECT_FALSE(queue().time_left);
  const auto cost_of = [&](i64 job) { return rig_.status(job).job.total.cost; };
  enroll_current("a");
  rig_.lease(enroll_current("a"));  // the same device, restarted
  enroll_current("b");
  const double both = (cost_of(first_) + cost_of(second_)) / (2 * kCrawl);
  EXPECT_NEAR(queue().time_left.value().count(), both, both * 0.1);
  rig_.steer(Action::kPause, {first_});
  rig_.scheduler->drain("a");
  EXPECT_DOUBLE_EQ(queue().time_left.value().count(), cost_of(second_) / kCrawl);
  EXPECT_EQ(queue().paused, 1);
}

TEST_F(Steered, TheEndOfTheQueueCountsOnlyTheDevicesThatCanTakeEachJob) {
  const i64 wagstaff =
      rig_.submit({{Exponents::one(350377), Range::bits(30, 40), Form(Form::kWagstaff)}});
  const double wagstaff_cost = rig_.status(wagstaff).job.total.cost;

  constexpr double kFast = 1e3 * kCrawl;
  rig_.enroll("old", kFast);
  EXPECT_EQ(queue().speed, kFast);
  EXPECT_FALSE(queue().time_left) << "a worker of the first release knows no Wagstaff numbers";

  rig_.enroll("slow", kCrawl, 0, Abilities::all());
  EXPECT_DOUBLE_EQ(queue().time_left.value().count(), wagstaff_cost / kCrawl);

  // The old worker is upgraded, and its first session has not expired yet.
  rig_.pass(Seconds(1));
  rig_.enroll("old", kFast, 0, Abilities::all());
  EXPECT_DOUBLE_EQ(queue().time_left.value().count(), queue().left.cost / (kFast + kCrawl));

  rig_.scheduler->steer({Action::kPause});
  EXPECT_EQ(queue().time_left, Seconds::zero());
}

TEST_F(Steered, EventsCanBeLookedUpByJobWorkerTimeAndLevel) {
  const i64 session = enroll_current("node7");
  rig_.lease(session);
  rig_.pass(Seconds(100));
  rig_.steer(Action::kPause, {first_, second_});

  v1::ListEventsRequest by_job;
  by_job.set_job(second_);
  EXPECT_THAT(events(by_job),
              ElementsAre("job 2 is submitted: M138336113, bits 40:49", "job 2 is paused"));
  v1::ListEventsRequest by_worker;
  by_worker.set_worker("node7");
  EXPECT_THAT(events(by_worker),
              ElementsAre(testing::EndsWith("joined"), testing::HasSubstr("lapsed")));
  by_worker.set_warnings_only(true);
  EXPECT_THAT(events(by_worker), ElementsAre(testing::HasSubstr("lapsed")));
  v1::ListEventsRequest recent;
  recent.set_since(rig_.now.count());
  EXPECT_THAT(events(recent), ElementsAre("job 1 is paused", "job 2 is paused"));
  recent.set_latest(1);
  EXPECT_THAT(events(recent), ElementsAre("job 2 is paused"));
}

TEST_F(Steered, RoutineEventsDoNotPushOutWarningsOrAlarms) {
  rig_.scheduler->change([](Transaction& tx) {
    for (int i = 0; i < 2; ++i) raise_alarm(tx, {"fault", "coordinator", "a cause"});
    tx.db.run(
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100005) "
        "INSERT INTO event (time, text, routine) SELECT 0, '', 1 FROM n");
    thin_events(tx);
  });
  EXPECT_EQ(rig_.number("SELECT count(*) FROM event WHERE routine"), 100'000);
  EXPECT_EQ(rig_.number("SELECT count(*) FROM event WHERE NOT routine"), 1);
  EXPECT_EQ(rig_.store->read(alarm_count), 1);
}

TEST_F(Steered, TheReportSumsUpWorkFailuresAndIdleTimeByWorkerAndPeriod) {
  using Request = v1::GetFleetReportRequest;
  const i64 idler = enroll_current("idler");
  rig_.scheduler->drain("idler");
  const i64 busy = enroll_current("busy");
  report_half(busy, rig_.lease(busy), Seconds(15));
  for (int i = 0; i < 5; ++i) {
    rig_.pass(Seconds(20));
    EXPECT_FALSE(rig_.scheduler->acquire(idler, {}).offer);
  }
  rig_.now += Seconds(20 * 86400);
  rig_.scheduler->tick();
  rig_.drain({enroll_current("busy")});

  const auto whole = fleet_report(Request::PERIOD_ALL).rows();
  ASSERT_EQ(whole.size(), 2);
  EXPECT_EQ(whole[0].worker(), "busy");
  EXPECT_EQ(whole[0].devices(), 1U);
  EXPECT_EQ(whole[0].failures(), 1U) << "its first lease lapsed";
  EXPECT_EQ(whole[0].factors(), rig_.factors(first_).size() + rig_.factors(second_).size());
  EXPECT_GT(whole[0].factors(), 0U);
  const double credit =
      rig_.status(first_).job.total.ghz_days + rig_.status(second_).job.total.ghz_days;
  EXPECT_NEAR(whole[0].ghz_days(), credit, credit * 0.01);
  EXPECT_DOUBLE_EQ(whole[0].busy_seconds(), 15);
  EXPECT_DOUBLE_EQ(whole[1].idle_seconds(), 100);

  // The clock began on Friday, 15 January 2027.
  const auto starts = [&](Request::Period period) {
    std::vector<double> all;
    const v1::GetFleetReportResponse report = fleet_report(period);
    for (const auto& row : report.rows()) all.push_back(row.period_start());
    return all;
  };
  EXPECT_THAT(starts(Request::PERIOD_WEEK), ElementsAre(1799625600, 1799625600, 1801440000));
  EXPECT_THAT(starts(Request::PERIOD_MONTH), ElementsAre(1798761600, 1798761600, 1801440000));
}

class SetClock : public Steered, public testing::WithParamInterface<int> {
 protected:
  DeviceStatus::State state_of_device() {
    return rig_.store->read([&](Connection& db) {
      return device_statuses(db, rig_.scheduler->now(), 0, 1).at(0).state;
    });
  }
};

TEST_P(SetClock, LeasesAndSessionsLapseByElapsedTime) {
  rig_.lease(rig_.enroll("gpu", kCrawl));
  rig_.pass(Seconds(20));
  rig_.clock_error = Seconds(GetParam());
  rig_.pass(Seconds(35));
  EXPECT_EQ(state_of_device(), DeviceStatus::State::kWorking);
  rig_.pass(Seconds(10));
  EXPECT_EQ(rig_.number("SELECT count(*) FROM lease"), 0);
  EXPECT_EQ(state_of_device(), DeviceStatus::State::kOffline);
}

TEST_P(SetClock, SoTheyDoIfItWasSetWhileNoCoordinatorRan) {
  rig_.lease(rig_.enroll("gpu", kCrawl));
  rig_.store->write([](Connection& db) { db.run("DELETE FROM temp.clock WHERE true"); });
  rig_.clock_error = Seconds(GetParam());
  rig_.restart();
  rig_.pass(Seconds(55));
  EXPECT_EQ(rig_.number("SELECT count(*) FROM lease"), 1);
  rig_.pass(Seconds(45));
  EXPECT_EQ(rig_.number("SELECT count(*) FROM lease"), 0);
  EXPECT_EQ(state_of_device(), DeviceStatus::State::kOffline);
}

INSTANTIATE_TEST_SUITE_P(BackAndForth, SetClock, testing::Values(-3600, -25, 25, 3600));

}  // namespace
}  // namespace bydiv
