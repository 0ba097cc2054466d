// The worker against a real coordinator in the same process, with an engine that misbehaves.
#include "worker/worker.h"

#include <gmock/gmock.h>

#include <future>
#include <latch>
#include <thread>

#include "client/operator_client.h"
#include "common/base/errors.h"
#include "coordinator/service/coordinator.h"
#include "proto/convert.h"
#include "tests/support/harness.h"
#include "tests/worker/fakes.h"
#include "tests/worker/tapped_link.h"
#include "worker/self_test.h"

namespace bydiv::worker {
namespace {

using test::wait_until;
using testing::HasSubstr;
using testing::ThrowsMessage;

// No self-test task has this level, so hooks can tell the work from the test.
constexpr int kWorkLevel = 9;

bool is_work(const Task& task) { return task.witness_bits == kWorkLevel; }

// Its factors lie at k = 3 and k = 16.
Block k_from(u64 first, u64 last) {
  return {Exponents::one(138336113), {Range::Axis::kK, {first, last}}};
}

Block endless_block() { return k_from(1, u64{1} << 60); }

Findings direct_search(const Block& block) {
  return make_cpu_engine({.threads = 1})
      ->search({block, Method::kLadder, kWorkLevel}, Arithmetic::kInteger);
}

class WorkerTest : public testing::Test {
 protected:
  ~WorkerTest() override { stop_.request_stop(); }

  u64 submit(const Block& block, bool stop_at_first = false) {
    const JobSpec spec{.block = block,
                       .method = Method::kLadder,
                       .after_factor = stop_at_first ? AfterFactor::kStop : AfterFactor::kContinue,
                       .witness_bits = kWorkLevel};
    return client_.submit({spec}).job().id();
  }

  void start_devices(const std::vector<HookedEngine::Hook>& hooks) {
    std::vector<std::unique_ptr<SearchEngine>> engines;
    engines.reserve(hooks.size());
    for (const auto& hook : hooks) engines.push_back(std::make_unique<HookedEngine>(hook));
    done_ =
        std::async(std::launch::async, run, std::move(engines), link_, options_, stop_.get_token());
  }

  // One device, which calls `after_slice` with the number of each slice of work, from 1.
  void start(const std::function<void(int)>& after_slice = [](int) {}) {
    start_devices({[after_slice, slices = 0](const Task& task, Arithmetic, Findings&) mutable {
      if (is_work(task)) after_slice(++slices);
    }});
  }

  std::string stored(const std::string& query) { return test::sql(folder_, "a.db", query); }

  void expect_searched_in_full(u64 id, const Block& block) {
    const Findings expected = direct_search(block);
    const v1::Job job = client_.status().jobs(static_cast<int>(id) - 1);
    EXPECT_EQ(job.state(), v1::Job::STATE_DONE);
    EXPECT_EQ(job.witness_count(), expected.witnesses.size());
    EXPECT_EQ(from_proto(client_.job_factors(id, "").factors()), expected.factors);
  }

  test::TempDir folder_;
  Coordinator coordinator_{
      {.database = folder_ / "a.db", .settings = {.report = Seconds(0.2), .audit_rate = 0}}};
  RpcConnection connection_{coordinator_.channel()};
  OperatorClient client_{connection_};
  std::shared_ptr<TappedLink> link_ = std::make_shared<TappedLink>(connection_);
  Options options_{
      .name = "test", .program_version = "test", .exit_when_idle = true, .slice = Seconds(0.02)};
  std::stop_source stop_;
  std::future<void> done_;
};

TEST_F(WorkerTest, SearchesEveryJobInFullAndSignsOff) {
  const Block blocks[] = {
      k_from(1, 2'000'000), k_from(3'000'007, 3'000'007), {{{1000, 3000}}, Range::bits(1, 26)}};
  for (const Block& block : blocks) submit(block);
  start();
  done_.get();
  for (u64 job = 1; const Block& block : blocks) expect_searched_in_full(job++, block);
  EXPECT_EQ(stored("SELECT new_factors FROM jobs WHERE id = 1"), "2");
  EXPECT_EQ(client_.status().devices(0).state(), v1::Device::STATE_OFFLINE);
}

TEST_F(WorkerTest, FetchesAheadAndSearchesOnThroughAnOutage) {
  std::latch second_lease_searched(1);
  submit(k_from(1, 20));
  submit(k_from(21, 40));
  start([&](int slice) {
    if (slice == 2) second_lease_searched.count_down();
    if (slice > 1) return;
    EXPECT_TRUE(wait_until([&] { return stored("SELECT count(*) FROM lease") == "2"; }));
    link_->down = true;
  });
  second_lease_searched.wait();
  ASSERT_TRUE(wait_until([&] { return link_->failed_calls >= 3; }));
  link_->down = false;
  done_.get();
  expect_searched_in_full(1, k_from(1, 20));
  expect_searched_in_full(2, k_from(21, 40));
}

TEST_F(WorkerTest, GivesUpOnALongOutageIfAskedTo) {
  options_.give_up = Seconds(0.1);
  submit(k_from(1, 20));
  start([&](int) { link_->down = true; });
  EXPECT_THAT([&] { done_.get(); }, ThrowsMessage<CallError>(HasSubstr("is down")));
}

TEST_F(WorkerTest, AStopReportsThePrefixAndHandsBackTheRest) {
  submit(endless_block());
  start([&](int slice) {
    if (slice == 3) stop_.request_stop();
  });
  done_.get();
  EXPECT_EQ(link_->reports().back().ending, Report::Ending::kReleased);
  EXPECT_EQ(stored("SELECT count(*) FROM lease"), "0");
  const Block prefix = k_from(1, std::stoull(stored("SELECT range_last FROM coverage")));
  EXPECT_EQ(stored("SELECT witness_count FROM jobs"),
            std::to_string(direct_search(prefix).witnesses.size()));
  EXPECT_EQ(stored("SELECT count(*) FROM factors"), "2");
}

TEST_F(WorkerTest, LeavesALeaseThatWasCutShortOrClosed) {
  submit(endless_block(), /*stop_at_first=*/true);
  const u64 cancelled = submit(k_from(u64{1} << 40, u64{1} << 60));
  start();
  ASSERT_TRUE(
      wait_until([&] { return stored("SELECT witness_count FROM jobs WHERE id = 2") != "0"; }));
  (void)client_.cancel(cancelled);
  done_.get();
  EXPECT_EQ(stored("SELECT group_concat(state) FROM jobs"), "done,cancelled");
  EXPECT_EQ(stored("SELECT count(*) FROM lease"), "0");
}

TEST_F(WorkerTest, RegistersAgainAndKeepsItsFactorsWhenItsSessionIsGone) {
  const u64 job = submit(endless_block());
  start([&](int slice) {
    if (slice > 1) return;
    (void)client_.cancel(job);                         // or the factors would be found again
    stored("DELETE FROM lease; DELETE FROM session");  // as in a restored backup
  });
  done_.get();
  EXPECT_EQ(link_->registrations, 2);
  EXPECT_EQ(stored("SELECT count(*) FROM factors"), "2");
  EXPECT_EQ(stored("SELECT count(*) FROM coverage"), "0");
}

TEST_F(WorkerTest, AFaultIsReportedAndClaimsNothing) {
  submit(k_from(1, 1000));
  start([](int) { throw DeviceError("illegal address"); });
  EXPECT_THAT([&] { done_.get(); }, ThrowsMessage<DeviceError>(HasSubstr("illegal address")));
  EXPECT_TRUE(stored("SELECT last_error FROM piece").ends_with("failed: illegal address"));
  EXPECT_EQ(stored("SELECT count(*) FROM coverage"), "0");
}

TEST_F(WorkerTest, AHungDeviceShowsNoProgressAndEndsTheWorker) {
  options_.hang_limit = Seconds(3);
  submit(k_from(1, 1000));
  start([](int) { std::this_thread::sleep_for(std::chrono::hours(1)); });
  EXPECT_THAT([&] { done_.get(); }, ThrowsMessage<DeviceError>(HasSubstr("hangs")));
  ASSERT_GE(link_->reports().size(), 2U);
  for (const Report& report : link_->reports()) EXPECT_EQ(report.slices, 0U);
  EXPECT_THAT(stored("SELECT last_error FROM piece"), HasSubstr("hangs"));
}

TEST_F(WorkerTest, ADeviceThatMissesAKnownFactorGetsNoWorkAndTheOthersCarryOn) {
  const auto blind = [](const Task& task, Arithmetic arithmetic, Findings& findings) {
    EXPECT_FALSE(is_work(task));
    if (arithmetic == Arithmetic::kInteger && task.block.exponents == Exponents::one(50896831)) {
      findings.factors.clear();
    }
  };
  submit(k_from(1, 1000));
  start_devices({blind, [](const Task&, Arithmetic, Findings&) {}});
  EXPECT_THAT([&] { done_.get(); },
              ThrowsMessage<DeviceError>(HasSubstr("missed the factor 705640111241611518359")));
  EXPECT_EQ(link_->registrations, 1);
  expect_searched_in_full(1, k_from(1, 1000));
}

TEST(SelfTest, CatchesOneDroppedHitInAnyCase) {
  HookedEngine honest([](const Task&, Arithmetic, Findings&) {});
  const int cases = run_self_test(honest, Arithmetic::kFp64);
  for (int broken = 0; broken < cases; ++broken) {
    HookedEngine engine([&, call = 0](const Task&, Arithmetic, Findings& findings) mutable {
      if (call++ != broken) return;
      if (findings.witnesses.empty()) return findings.factors.clear();
      findings.witnesses.pop_back();
    });
    EXPECT_THROW(run_self_test(engine, Arithmetic::kFp64), DeviceError) << "case " << broken;
  }
}

TEST(SelfTest, CatchesAFalseFactor) {
  HookedEngine engine([](const Task&, Arithmetic, Findings& findings) {
    findings.factors.push_back({11, 67});
  });
  EXPECT_THAT([&] { run_self_test(engine, Arithmetic::kFp64); },
              ThrowsMessage<DeviceError>(HasSubstr("reported 67")));
}

}  // namespace
}  // namespace bydiv::worker
