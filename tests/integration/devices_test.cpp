// A search that goes on without one of its devices, or ends at its time limit.
#include <atomic>

#include "cli/program.h"
#include "cli/running/embedded_system.h"
#include "common/base/errors.h"
#include "formats/text/times.h"
#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Devices = FleetTest;

// The CPU engine under a device ID of its own. It calls `before` with each task.
class StandInDevice final : public SearchEngine {
 public:
  StandInDevice(int ordinal, std::function<void(const Task&)> before)
      : device_{Device::Kind::kCpu, ordinal, "device-" + std::to_string(ordinal), "stand-in"},
        before_(std::move(before)) {}

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] Arithmetic arithmetic() const override { return Arithmetic::kFp64; }
  double speed(Arithmetic /*arithmetic*/) override { return 1e6; }  // so that units are many
  Findings search(const Task& task, Arithmetic arithmetic) override {
    before_(task);
    return cpu_->search(task, arithmetic);
  }

 private:
  Device device_;
  std::function<void(const Task&)> before_;
  std::unique_ptr<SearchEngine> cpu_ = make_cpu_engine({.threads = 1});
};

TEST_F(Devices, ThatFailAtTheStartOrAtWorkLeaveTheSearchToTheOthers) {
  const Exponents exponent = Exponents::one(5032723);
  std::atomic<bool> faulted = false;
  const auto open = [&](const DeviceChoice& /*choice*/) {
    std::vector<std::unique_ptr<SearchEngine>> engines;
    engines.push_back(
        std::make_unique<StandInDevice>(0, [](const Task&) { throw DeviceError("broken"); }));
    engines.push_back(std::make_unique<StandInDevice>(1, [&](const Task& task) {
      if (task.block.exponents != exponent) return;
      faulted = true;
      throw DeviceError("illegal address");
    }));
    engines.push_back(std::make_unique<StandInDevice>(2, [&](const Task& task) {
      if (task.block.exponents != exponent) return;
      EXPECT_TRUE(wait_until([&] { return faulted.load(); }));
    }));
    return engines;
  };
  const auto run_search = [&](const Arguments& arguments) {
    EmbeddedSystem(arguments, open).search({{{exponent, Range::bits(1, 50)}}});
  };
  const std::string database = directory_ / "bydiv.db";
  const char* const argv[] = {"bydiv", "search", "--device", "cpu", "--db", database.c_str()};
  EXPECT_EQ(run_program({{"search", "", EmbeddedSystem::options(), {}, run_search}},
                        std::size(argv), argv),
            0);
  EXPECT_TRUE(faulted);
  EXPECT_EQ(query("SELECT state FROM jobs"), "done");
  EXPECT_THAT(search("5032723 --bits 1:50"), testing::Contains("5032723,131052106921"));
}

TEST_F(Devices, StopAtTheTimeLimitAndClaimOnlyWhatTheySearched) {
  const std::string command = "search 66362159 --bits 70:80 --device cpu --threads 1 --time-limit ";
  for (const char* limit : {"1ms", "2s"}) {
    const Outcome outcome = run(directory_, words(command + limit));
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.out, HasSubstr("Not finished"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("No factor")));
    EXPECT_THAT(outcome.err, HasSubstr("the same command resumes"));
    EXPECT_EQ(query("SELECT state FROM jobs"), "active");
  }
  EXPECT_THAT(succeed(command + "1ms --format json"), HasSubstr("unfinished_at_percent"));
  EXPECT_THAT(succeed("search 31 --bits 1:20 --device cpu --time-limit 8h --gpu-load 50%"),
              HasSubstr("No factor"));
}

TEST_F(Devices, RefuseABadTimeLimitOrLoad) {
  expect_failure("search 11 --bits 1:9 --time-limit 8", 2, "like 90s, 30m, 8h");
  expect_failure("search 11 --bits 1:9 --gpu-load 0", 2, "--gpu-load");
  expect_failure("search 11 --bits 1:9 --gpu-load 101", 2, "--gpu-load");
  EXPECT_FALSE(std::filesystem::exists(directory_ / "bydiv.db"));
}

TEST(TimeLimit, IsReadInEveryUnit) {
  for (const auto& [text, seconds] : {std::pair{"90s", 90},
                                      {"8H", 28'800},
                                      {"1.5h", 5400},
                                      {"2d", 172'800},
                                      {"1d 1h30m", 91'800}}) {
    EXPECT_EQ(parse_duration(text, "limit").count(), seconds) << text;
  }
  for (const char* text :
       {"", "8", "0", "0s", "-1h", "1d-1h", "d", "inf", "8:00:00", "9999d", "8 weeks"}) {
    EXPECT_THROW((void)parse_duration(text, "limit"), InputError) << text;
  }
}

}  // namespace
}  // namespace bydiv::test
