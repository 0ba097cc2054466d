// What only shows when processes run as ordinary users. Only root can start them.
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/coordinator/service/waiting_workers.h"
#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class OtherUsers : public FleetTest {
 protected:
  // No account is needed for them.
  static constexpr int kOwner = 61001;
  static constexpr int kReader = 61002;
  static constexpr int kLimited = 61003;

  void SetUp() override {
    if (geteuid() != 0) GTEST_SKIP() << "only root can run a process as another user";
    chmod(directory_.path().c_str(), 01777);
    std::filesystem::copy_file(program_path(), directory_ / "bydiv");  // the build may be private
  }

  std::unique_ptr<Process> start_as(int user, const std::string& line) {
    return std::make_unique<Process>(
        directory_,
        words(
            fmt::format("--reuid {0} --regid {0} --clear-groups --pdeathsig KILL {1}", user, line)),
        Launch{.program = "setpriv"});
  }

  Outcome run_as(int user, const std::string& line) { return start_as(user, line)->wait(); }

  Outcome search_as(int user, int exponent) {
    return run_as(user, fmt::format("./bydiv search {} --bits 1:10 --device cpu", exponent));
  }
};

TEST_F(OtherUsers, ACoordinatorServesMoreWorkersThanItMayHaveThreads) {
  coordinator_ = start_as(kLimited, "prlimit --nproc=24 ./bydiv coordinator --listen " + address_);
  coordinator_->wait_for_log("listening on");
  WaitingWorkers workers(address_, 30);
  succeed("submit 23 --bits 1:10" + remote());
  EXPECT_TRUE(workers.next_gets_work());
  coordinator_->signal(SIGTERM);
  EXPECT_EQ(workers.count_errors(), 0);
}

TEST_F(OtherUsers, AReaderNeverLocksTheOwnerOut) {
  ASSERT_EQ(search_as(kOwner, 11).status, 0);
  for (const std::string command : {"results", "status", "coverage 11", "verify", "backup b.db"}) {
    const Outcome read = run_as(kReader, "./bydiv " + command);
    EXPECT_EQ(read.status, 0) << read;
  }
  EXPECT_THAT(search_as(kReader, 29).err, HasSubstr("not writable"));
  const Outcome again = search_as(kOwner, 23);
  EXPECT_EQ(again.status, 0) << again;

  // Nor does the owner, by reading a database while it is write-protected.
  chmod((directory_ / "bydiv.db").c_str(), 0444);
  EXPECT_EQ(run_as(kOwner, "./bydiv results").status, 0);
  chmod((directory_ / "bydiv.db").c_str(), 0644);

  // Beside a running coordinator, the reader sees what is only in the log so far.
  coordinator_ = start_as(kOwner, "./bydiv coordinator --listen " + address_);
  coordinator_->wait_for_log("listening on");
  const auto worker = start_worker("a");
  wait_for_job("29 --bits 1:10");
  EXPECT_THAT(factor_lines(run_as(kReader, "./bydiv results --format csv").out),
              ElementsAre("11,23", "11,89", "23,47", "29,233"));
}

TEST_F(OtherUsers, ALogThatAnotherProgramLeftIsNamed) {
  ASSERT_EQ(search_as(kOwner, 11).status, 0);
  ASSERT_EQ(run_as(kReader, "sqlite3 -readonly bydiv.db .tables").status, 0);
  EXPECT_THAT(search_as(kOwner, 23).err, HasSubstr("bydiv.db-wal' is not writable"));
}

}  // namespace
}  // namespace bydiv::test
