// A coordinator, workers and operators as separate processes, with things going wrong.
#include "tests/support/fleet.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <random>

#include "client/operator_client.h"
#include "worker/link.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Fleet : public FleetTest {
 protected:
  // Years of work, whose two factors come at once.
  static constexpr char kEndless[] = "138336113 --bits 1:90";

  // Work of many factors, that takes one thread of this machine about that long.
  std::string sweep_of(double seconds) {
    const std::string plan =
        succeed("search 1e6:1.004e6 --k 1:1e9 --device cpu --threads 1 --dry-run --format csv");
    const double whole = std::stod(plan.substr(plan.rfind(',') + 1));
    return fmt::format("1e6:1.004e6 --k 1:{:.0f} --witness-bits 12", 1e9 * seconds / whole);
  }

  std::string ledger(const std::string& database = "bydiv.db") {
    return query("SELECT * FROM coverage ORDER BY exponent_first, bits_low", database);
  }

  // Waits until more is on record, or the job is done.
  void await_progress() {
    const std::string before = ledger();
    ASSERT_TRUE(wait_until([&] { return ledger() != before || job_is_done(); }));
  }

  bool job_is_done() { return query("SELECT state FROM jobs") == "done"; }
};

TEST_F(Fleet, SurvivesKillsAndPausesWithTheAnswerOfOneSearch) {
  const std::string work = sweep_of(3);
  const std::string settings = "--lease-seconds 1 --unit-seconds 0.3";
  start_coordinator(settings);
  const auto waiter = start("submit " + work + remote() + " --wait --format json");
  waiter->wait_for_log("job 1");

  // The first worker is paused until its lease has gone to another, and then carries on.
  const auto paused = start_worker("paused");
  await_progress();
  paused->signal(SIGSTOP);
  ASSERT_TRUE(eventually("SELECT open_leases FROM jobs", "0"));
  std::unique_ptr<Process> workers[] = {start_worker("a"), start_worker("b")};
  await_progress();
  paused->signal(SIGCONT);

  std::mt19937 random(1);
  int kills = 0;
  for (; kills < 12 && !job_is_done(); ++kills) {
    if (kills % 3 == 1) {
      start_coordinator(settings);
    } else {
      const size_t victim = random() % 2;
      workers[victim] = start_worker(victim == 0 ? "a" : "b");
    }
    await_progress();
  }
  RecordProperty("kills", kills);
  EXPECT_GE(kills, 2);

  const Outcome disturbed = waiter->wait();
  EXPECT_EQ(disturbed.status, 0) << disturbed;
  EXPECT_TRUE(paused->running()) << paused->err();
  // The same factors, and the same count of witnesses: nothing was skipped or counted twice.
  EXPECT_EQ(disturbed.out, succeed("search " + work + " --db calm.db --device cpu --format json"));
  EXPECT_EQ(ledger(), ledger("calm.db"));
  EXPECT_EQ(query("SELECT count(quarantine_reason) FROM workers"), "0");
  succeed("verify");
}

TEST_F(Fleet, ARestartLosesNoFactor) {
  start_coordinator("--lease-seconds 1");
  succeed(std::string("submit ") + kEndless + remote());
  auto worker = start_worker("a");
  ASSERT_TRUE(eventually("SELECT count(*) > 0 FROM factors", "1"));
  worker.reset();
  start_coordinator("--lease-seconds 1");
  succeed("cancel 1" + remote());
  worker = start_worker("a");
  EXPECT_THAT(wait_for_job("138336113 --bits 1:40"),
              ElementsAre("138336113,830016679", "138336113,4426755617"));
}

TEST_F(Fleet, SixteenWorkersGiveOneResult) {
  start_coordinator();
  succeed("submit 5032723 --bits 1:40" + remote());
  std::vector<std::unique_ptr<Process>> workers(16);
  for (size_t i = 0; i < workers.size(); ++i) {
    workers[i] = start_worker(fmt::format("w{}", i), "--exit-when-idle");
  }
  for (const auto& worker : workers) EXPECT_EQ(worker->wait().status, 0) << worker->err();
  EXPECT_EQ(query("SELECT exponent, factor FROM factors"), "5032723|131052106921");
  EXPECT_EQ(query("SELECT state, new_factors FROM jobs"), "done|1");
  EXPECT_EQ(query("SELECT count(*) FROM coverage"), "1");
}

TEST_F(Fleet, EachSignalMakesAWorkerReportItsPrefixAndHandBackItsLease) {
  start_coordinator("--lease-seconds 3600");
  succeed(std::string("submit ") + kEndless + remote());
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGUSR1}) {
    const std::string before = ledger();
    const auto worker = start_worker("a", "--log-level debug");
    worker->wait_for_log("searched a slice");
    worker->signal(signal);
    EXPECT_EQ(worker->wait().status, 0) << worker->err();
    EXPECT_EQ(query("SELECT open_leases FROM jobs"), "0");
    EXPECT_NE(ledger(), before);
  }
}

TEST_F(Fleet, AWorkerWaitsForItsCoordinatorAndStopsWithoutIt) {
  const auto worker = start_worker("early");
  worker->wait_for_log("trying again");
  expect_failure("status" + remote(), 1, "unavailable");
  expect_failure("worker --device cpu --give-up-seconds 0" + remote(), 1, "unavailable");
  start_coordinator();
  EXPECT_THAT(wait_for_job("23 --bits 1:10"), ElementsAre("23,47"));

  succeed(std::string("submit ") + kEndless + remote());
  ASSERT_TRUE(eventually("SELECT max(open_leases) > 0 FROM jobs", "1"));
  coordinator_->signal(SIGTERM);
  EXPECT_EQ(coordinator_->wait().status, 0);
  worker->signal(SIGTERM);
  EXPECT_EQ(worker->wait().status, 0) << worker->err();
}

TEST_F(Fleet, SubmitStatusAndCancel) {
  start_coordinator();
  const std::string submit = std::string("submit ") + kEndless + remote();
  EXPECT_THAT(succeed(submit + " --dry-run"), HasSubstr("no worker is connected"));
  EXPECT_THAT(succeed(submit), HasSubstr("already_known: false"));
  EXPECT_THAT(succeed(submit + " --priority -5"), HasSubstr("already_known: true"));
  EXPECT_EQ(query("SELECT id, priority FROM jobs"), "1|-5");

  const auto worker = start_worker("=1+1", "--exit-when-idle");
  const auto waiter = start(submit + " --wait");
  waiter->wait_for_log("M138336113 has a factor: 830016679");
  const auto watcher = start("status --watch --interval 0.1" + remote());
  EXPECT_TRUE(wait_until([&] { return watcher->out().find("years") != std::string::npos; }));
  watcher->signal(SIGINT);
  EXPECT_EQ(watcher->wait().status, 0);
  EXPECT_THAT(succeed("status --show workers --format csv" + remote()), HasSubstr("'=1+1,working"));
  EXPECT_THAT(succeed("status --format json"), HasSubstr(R"("job": 1, "state": "active")"));

  expect_failure("cancel 7" + remote(), 2, "7");
  expect_failure("cancel 1", 2, "--coordinator");
  succeed("cancel 1" + remote());
  EXPECT_EQ(waiter->wait().status, 1);
  EXPECT_THAT(waiter->err(), HasSubstr("cancelled"));
  EXPECT_EQ(worker->wait().status, 0) << worker->err();
}

TEST_F(Fleet, StatusPagesThroughDevicesWithOrWithoutJobs) {
  constexpr int kDevices = 1001;
  start_coordinator("--db :memory:");
  succeed(std::string("submit ") + kEndless + remote());
  const RpcConnection connection(address_, std::nullopt);
  const auto link = worker::make_grpc_link(connection);
  for (int i = 0; i < kDevices; ++i) {
    link->open_session({"node", fmt::format("GPU-{}", i), "GPU", "test", 1e9}, {});
  }
  const OperatorClient client(connection);
  const v1::GetStatusResponse whole = client.status();
  EXPECT_EQ(whole.jobs_size(), 1);
  EXPECT_EQ(whole.devices_size(), kDevices);
  const v1::GetStatusResponse brief = client.status(OperatorClient::Jobs::kNone);
  EXPECT_EQ(brief.jobs_size(), 0);
  EXPECT_EQ(brief.devices_size(), kDevices);
}

TEST_F(Fleet, WorkersShareOneLevelAndAFactorCallsOffTheRest) {
  start_coordinator("--unit-seconds 0.2");
  const auto a = start_worker("a");
  const auto b = start_worker("b");
  succeed("submit 140000041 --bits 75:76" + remote());
  ASSERT_TRUE(eventually("SELECT count(*) FROM workers WHERE units > 0", "2"));
  EXPECT_THAT(wait_for_job("86000063 --bits 1:120 --stop-at-first --priority 1"),
              ElementsAre("86000063,61920045361"));
  EXPECT_EQ(query("SELECT max(bits_high) < 70 FROM coverage WHERE exponent_first = 86000063"), "1");
}

TEST_F(Fleet, ABackupOfALiveDatabaseIsWholeAndHoldsNoLease) {
  start_coordinator();
  succeed(std::string("submit ") + kEndless + remote());
  const auto worker = start_worker("a");
  ASSERT_TRUE(eventually("SELECT count(*) FROM factors", "2"));
  succeed("backup remote.db" + remote());
  succeed("backup local.db");
  for (const std::string copy : {"remote.db", "local.db"}) {
    EXPECT_EQ(query("SELECT new_factors, open_leases FROM jobs", copy), "2|0");
    succeed("verify --db " + copy);
  }
  expect_failure("backup local.db", 2, "--overwrite");
  expect_failure("backup bydiv.db --overwrite" + remote(), 2, "in use");
  succeed("backup local.db --overwrite");

  // The worker outlives a restore, and starts afresh.
  start_coordinator("--db remote.db --unit-seconds 0.2");
  EXPECT_THAT(wait_for_job("23 --bits 1:10 --priority 1"), ElementsAre("23,47"));
  EXPECT_THAT(worker->err(), HasSubstr("registering again"));
}

TEST_F(Fleet, ASecondCoordinatorIsRefused) {
  start_coordinator();
  expect_failure("coordinator --db other.db --listen " + address_, 2, address_);
  expect_failure(
      "coordinator --db other.db --listen localhost" + address_.substr(address_.find(':')), 2,
      address_);
  expect_failure("coordinator --listen 127.0.0.1:0", 2, "bydiv.db");
  expect_failure("search 11 --bits 1:9", 2, "bydiv.db");
}

TEST_F(Fleet, AFullDiskAcknowledgesNothingAndPassesWithoutLoss) {
  start_coordinator();
  const auto limit_files = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  succeed("submit 113 --bits 1:36" + remote());
  limit_files(1);
  expect_failure("submit 23 --bits 1:10" + remote(), 1, "unavailable");
  EXPECT_THAT(succeed("status --show alarms" + remote()), HasSubstr("storage"));
  const auto worker = start_worker("a", "--exit-when-idle");
  worker->wait_for_log("trying again");
  limit_files(RLIM_INFINITY);
  EXPECT_EQ(worker->wait().status, 0) << worker->err();
  EXPECT_EQ(query("SELECT state, new_factors FROM jobs"), "done|4");
  EXPECT_THAT(succeed("status --show alarms" + remote()), Not(HasSubstr("storage")));
}

}  // namespace
}  // namespace bydiv::test
