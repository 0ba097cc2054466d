#include "worker/worker.h"

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <latch>

#include "common/base/errors.h"
#include "tests/worker/fakes.h"
#include "worker/self_test.h"
#include "worker/slicer.h"

namespace bydiv::worker {
namespace {

using State = ScriptedLink::State;
using testing::HasSubstr;
using testing::ThrowsMessage;

// No self-test task has this level, so hooks can tell the work from the test.
constexpr int kWorkLevel = 9;

bool is_work(const Task& task) { return task.witness_bits == kWorkLevel; }

// Its factors lie at k = 3 and k = 16.
Offer lease_of(i64 id, u256 first_k, u256 last_k) {
  return {id,
          1,
          {{Exponents::one(138336113), {Range::Axis::kK, {first_k, last_k}}},
           Method::kLadder,
           kWorkLevel}};
}

Offer endless_lease(i64 id) { return lease_of(id, 1, u256{1} << 60); }

Findings direct_search(const Task& task) {
  return make_cpu_engine({.threads = 1})->search(task, Arithmetic::kInteger);
}

// The sum of a lease's reports.
Report total_of(const State& state, i64 lease) {
  Report total;
  for (const Report& report : state.reports) {
    if (report.lease != lease) continue;
    if (report.searched) {
      total.searched = {total.searched.value_or(*report.searched).first, report.searched->last};
    }
    append_findings(total.findings, report.findings);
    total.ending = report.ending;
    total.error = report.error;
  }
  sort_findings(total.findings);
  return total;
}

class WorkerTest : public testing::Test {
 protected:
  ~WorkerTest() override { stop_.request_stop(); }

  void start(std::deque<Offer> leases, const std::vector<HookedEngine::Hook>& hooks) {
    link_ = std::make_shared<ScriptedLink>(std::move(leases));
    std::vector<std::unique_ptr<SearchEngine>> engines;
    engines.reserve(hooks.size());
    for (const auto& hook : hooks) engines.push_back(std::make_unique<HookedEngine>(hook));
    done_ =
        std::async(std::launch::async, run, std::move(engines), link_, options_, stop_.get_token());
  }

  // One device, which calls `after_slice` with the number of each slice of work, from 1.
  void start(
      std::deque<Offer> leases, const std::function<void(int)>& after_slice = [](int) {}) {
    start(std::move(leases),
          {[after_slice, slices = 0](const Task& task, Arithmetic, Findings&) mutable {
            if (is_work(task)) after_slice(++slices);
          }});
  }

  void expect_searched_in_full(const Offer& lease) {
    const Report total = total_of(link_->state(), lease.lease);
    EXPECT_EQ(total.searched, extent(lease.task.block, lease.cut));
    EXPECT_EQ(total.findings, direct_search(lease.task));
  }

  Options options_{
      .name = "test", .program_version = "test", .exit_when_idle = true, .slice = Seconds(0.02)};
  std::stop_source stop_;
  std::shared_ptr<ScriptedLink> link_;
  std::future<void> done_;
};

TEST_F(WorkerTest, ReportsEveryLeaseInFullAndSignsOff) {
  const Offer sweep{
      3, 2, {{{{1000, 3000}}, Range::bits(1, 26)}, Method::kLadder, kWorkLevel}, Cut::kExponents};
  const std::deque leases{lease_of(1, 1, 2'000'000), lease_of(2, 7, 7), sweep};
  start(leases);
  done_.get();
  for (const Offer& lease : leases) expect_searched_in_full(lease);
  EXPECT_EQ(total_of(link_->state(), 1).findings.factors.size(), 2U);
  EXPECT_TRUE(link_->state().signed_off);
}

TEST_F(WorkerTest, FetchesAheadAndSearchesOnThroughAnOutage) {
  std::latch second_lease_searched(1);
  const std::deque leases{lease_of(1, 1, 20), lease_of(2, 21, 40)};
  start(leases, [&](int slice) {
    if (slice == 2) return second_lease_searched.count_down();
    EXPECT_TRUE(link_->await([](const State& state) { return state.wanted.size() == 2; }));
    link_->edit([](State& state) { state.down = true; });
  });
  second_lease_searched.wait();
  ASSERT_TRUE(link_->await([](const State& state) { return state.failed_calls >= 3; }));
  link_->edit([](State& state) { state.down = false; });
  done_.get();
  for (const Offer& lease : leases) expect_searched_in_full(lease);
}

TEST_F(WorkerTest, GivesUpOnALongOutageIfAskedTo) {
  options_.give_up = Seconds(0.1);
  start({lease_of(1, 1, 20)}, [&](int) { link_->edit([](State& state) { state.down = true; }); });
  EXPECT_THAT([&] { done_.get(); }, ThrowsMessage<CallError>(HasSubstr("is down")));
}

TEST_F(WorkerTest, AStopReportsThePrefixAndHandsBackTheRest) {
  start({endless_lease(1)}, [&](int slice) {
    if (slice == 3) stop_.request_stop();
  });
  done_.get();
  const Report total = total_of(link_->state(), 1);
  EXPECT_EQ(total.ending, Report::Ending::kReleased);
  const Interval<u256> prefix = total.searched.value_or(Interval<u256>{1, 1});
  EXPECT_EQ(total.findings, direct_search(lease_of(1, 1, prefix.last).task));
  EXPECT_EQ(total.findings.factors.size(), 2U);
}

TEST_F(WorkerTest, LeavesALeaseThatWasCutShortOrClosed) {
  start({endless_lease(1), endless_lease(2)});
  const auto reported = [](i64 id) {
    return [id](const State& state) { return total_of(state, id).searched.has_value(); };
  };
  ASSERT_TRUE(link_->await(reported(1)));
  link_->edit([](State& state) { state.wanted[1].last = state.wanted[1].first + 1000; });
  ASSERT_TRUE(link_->await(reported(2)));
  link_->edit([](State& state) { state.wanted.erase(2); });
  done_.get();
  EXPECT_TRUE(link_->state().wanted.empty());
}

TEST_F(WorkerTest, RegistersAgainAndKeepsItsFactorsWhenItsSessionIsGone) {
  start({endless_lease(1)}, [&](int slice) {
    if (slice > 1) return;
    link_->edit([](State& state) {
      state.session = 0;
      state.wanted.clear();
    });
  });
  done_.get();
  EXPECT_EQ(link_->state().registrations, 2);
  EXPECT_EQ(total_of(link_->state(), 1).findings.factors.size(), 2U);
}

TEST_F(WorkerTest, AFaultIsReportedAndClaimsNothing) {
  start({lease_of(1, 1, 1000)}, [](int) { throw DeviceError("illegal address"); });
  EXPECT_THAT([&] { done_.get(); }, ThrowsMessage<DeviceError>(HasSubstr("illegal address")));
  const Report total = total_of(link_->state(), 1);
  EXPECT_EQ(total.ending, Report::Ending::kFailed);
  EXPECT_EQ(total.error, "illegal address");
  EXPECT_FALSE(total.searched);
}

TEST_F(WorkerTest, AHungDeviceShowsNoProgressAndEndsTheWorker) {
  options_.hang_limit = Seconds(3);
  start({lease_of(1, 1, 1000)}, [](int) { std::this_thread::sleep_for(std::chrono::hours(1)); });
  EXPECT_THAT([&] { done_.get(); }, ThrowsMessage<DeviceError>(HasSubstr("hangs")));
  const State state = link_->state();
  ASSERT_GE(state.reports.size(), 2U);
  for (const Report& report : state.reports) EXPECT_EQ(report.slices, 0U);
  EXPECT_EQ(state.reports.back().ending, Report::Ending::kFailed);
}

TEST_F(WorkerTest, ADeviceThatMissesAKnownFactorGetsNoWorkAndTheOthersCarryOn) {
  const auto blind = [](const Task& task, Arithmetic arithmetic, Findings& findings) {
    EXPECT_FALSE(is_work(task));
    if (arithmetic == Arithmetic::kInteger && task.block.exponents == Exponents::one(50896831)) {
      findings.factors.clear();
    }
  };
  start({lease_of(1, 1, 1000)}, {blind, [](const Task&, Arithmetic, Findings&) {}});
  EXPECT_THAT([&] { done_.get(); },
              ThrowsMessage<DeviceError>(HasSubstr("missed the factor 705640111241611518359")));
  EXPECT_EQ(link_->state().registrations, 1);
  expect_searched_in_full(lease_of(1, 1, 1000));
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
