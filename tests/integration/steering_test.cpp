// Steering a fleet of real processes, and reading its status and its history.
#include <fmt/format.h>

#include <algorithm>

#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class SteeredFleet : public FleetTest {
 protected:
  // Each is years of work, in units of an hour: a device turns to another only if it is made to.
  void start_with_endless_jobs() {
    start_coordinator(kSettings);
    for (const char* exponent : {"138336113", "140000041", "66362159"}) {
      succeed(fmt::format("submit {} --bits 1:90{}", exponent, remote()));
    }
  }

  [[nodiscard]] bool works_on(const std::string& jobs) {
    return eventually("SELECT coalesce(group_concat(id), '') FROM jobs WHERE open_leases > 0",
                      jobs);
  }

  static constexpr char kSettings[] = "--lease-seconds 2 --unit-seconds 3600 --audit-rate 0";
};

TEST_F(SteeredFleet, JobsArePausedResumedReorderedAndCancelledWhileAWorkerRuns) {
  start_with_endless_jobs();
  const auto worker = start_worker("a");
  ASSERT_TRUE(works_on("1"));
  succeed("priority 3 2 5" + remote());
  ASSERT_TRUE(works_on("2"));
  succeed("pause 1,2" + remote());
  ASSERT_TRUE(works_on("3"));
  succeed("priority 3 -1" + remote());

  start_coordinator(kSettings);
  EXPECT_EQ(query("SELECT state, priority FROM jobs ORDER BY id"), "paused|0\npaused|5\nactive|-1");
  succeed("resume --all" + remote());
  ASSERT_TRUE(works_on("2"));
  expect_failure("cancel 2 9" + remote(), 2, "there is no job 9");
  succeed("cancel 2:3" + remote());
  ASSERT_TRUE(works_on("1"));
  EXPECT_THAT(succeed("events --job 2 --format csv" + remote()),
              ContainsRegex("submitted.*priority 5.*paused.*resumed.*cancelled"));

  coordinator_.reset();
  succeed("pause --all");
  EXPECT_EQ(query("SELECT state FROM jobs"), "paused\ncancelled\ncancelled");
  succeed("verify");
}

TEST_F(SteeredFleet, CommandsThatNameNoJobsAreRefused) {
  expect_failure("pause", 2, "or --all");
  expect_failure("resume 1 --all", 2, "or --all");
  expect_failure("priority 3", 2, "bydiv priority 3 10");
  expect_failure("priority 3 high", 2, "high");
  expect_failure("cancel 5:3", 2, "reversed");
  expect_failure("cancel 1:1e9", 2, "at most 100000");
}

TEST_F(SteeredFleet, ADrainedWorkerHandsBackItsWorkAndExits) {
  start_with_endless_jobs();
  const auto busy = start_worker("busy");
  ASSERT_TRUE(eventually("SELECT count(*) > 0 FROM factors", "1"));
  expect_failure("drain nobody" + remote(), 2, "nobody");
  succeed("drain busy" + remote());
  EXPECT_EQ(busy->wait().status, 0) << busy->err();
  EXPECT_EQ(query("SELECT sum(open_leases) FROM jobs"), "0");

  succeed("pause --all" + remote());
  const auto idle = start_worker("idle");
  ASSERT_TRUE(eventually("SELECT count(*) FROM workers", "2"));
  succeed("drain idle" + remote());
  EXPECT_EQ(idle->wait().status, 0) << idle->err();
  EXPECT_THAT(succeed("report --by day --format csv" + remote()),
              ContainsRegex("^period_start,worker,devices,ghz_days,factors,failures,busy_seconds,"
                            "idle_seconds\n.*Z,busy,1,.*Z,idle,1,0,0,0,0,"));
}

TEST_F(SteeredFleet, TheStatusFitsOneScreenAndTheTablesStayWhole) {
  search("23 --bits 1:10");
  start_with_endless_jobs();
  const auto worker = start_worker("node7");
  ASSERT_TRUE(works_on("2"));
  query(
      "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1100) "
      "INSERT INTO alarm (time, kind, subject, cause) SELECT 0, 'fault', i, 'a cause' FROM n; "
      "INSERT INTO device (uuid, name, worker, program_version, first_seen, last_seen, speed) "
      "SELECT id, 'GPU', 'gone' || id, '', 0, 0, 1 FROM alarm LIMIT 40");
  for (int bits = 80; bits < 85; ++bits)
    succeed(fmt::format("submit 1277 --bits 1:{}{}", bits, remote()));

  const std::string screen = succeed("status" + remote());
  EXPECT_LE(std::ranges::count(screen, '\n'), 24) << screen;
  EXPECT_THAT(screen,
              ContainsRegex("^alarm .*and 1097 more.*8 active, 1 finished.*empty in .*node7"));
  EXPECT_THAT(screen, Not(HasSubstr("M23")));
  EXPECT_THAT(succeed("status --show jobs" + remote()), HasSubstr("M23"));
  EXPECT_THAT(succeed("status --format csv" + remote()),
              ContainsRegex("^job,state,priority,progress,time_left,k_per_second,ghz_days_per_day,"
                            "factors,work\n1,done"));

  const std::string cleared = succeed("clear-alarms --format csv" + remote());
  EXPECT_EQ(std::ranges::count(cleared, '\n'), 1101);
  EXPECT_THAT(succeed("status" + remote()), testing::StartsWith("No alarms."));
}

TEST_F(SteeredFleet, AWaitingClientSeesThatARestoredBackupHasLostItsJob) {
  for (const bool number_is_reused : {true, false}) {
    const std::string backup = fmt::format("old-{}.db", number_is_reused);
    start_coordinator("--db :memory:");
    succeed("backup " + backup + remote());
    const auto waiter = start("submit 66362159 --bits 1:50 --wait" + remote());
    waiter->wait_for_log("job 1");
    waiter->signal(SIGSTOP);
    coordinator_.reset();
    if (number_is_reused) search("11 --bits 1:10 --db " + backup);
    start_coordinator("--db " + backup);
    waiter->signal(SIGCONT);
    const Outcome outcome = waiter->wait();
    EXPECT_EQ(outcome.status, 1) << outcome;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("no longer has job 1"));
  }
}

}  // namespace
}  // namespace bydiv::test
