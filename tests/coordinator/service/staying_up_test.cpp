// A real coordinator that is short of descriptors, crowded, damaged, or sent endless requests.
#include <fmt/format.h>
#include <sys/resource.h>

#include <list>

#include "client/outage.h"
#include "coordinator/service/transport/acceptor.h"
#include "tests/coordinator/service/raw_client.h"
#include "tests/coordinator/service/waiting_workers.h"
#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class StayingUp : public FleetTest {
 protected:
  // A figure of the coordinator's /proc/PID/status, such as "Threads".
  [[nodiscard]] long process_figure(const std::string& name) const {
    const std::string status = read_file(fmt::format("/proc/{}/status", coordinator_->pid()));
    return std::stol(status.substr(status.find(name + ':') + name.size() + 1));
  }

  [[nodiscard]] std::string ask_for_metrics(const std::string& headers = "") const {
    const RawClient client(page_);
    (void)client.say("GET /metrics HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
    return client.hear();
  }

  [[nodiscard]] Words files() const {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(directory_.path())) {
      names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
  }

  std::string page_ = free_address();
};

TEST_F(StayingUp, BothPortsServeAgainAfterDescriptorsHaveRunOut) {
  start_coordinator("--http " + page_);
  const rlimit few{64, 64};
  ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_NOFILE, &few, nullptr), 0);
  for (const std::string& address : {address_, page_}) {
    std::list<RawClient> crowd;
    for (int i = 0; i < 100; ++i) crowd.emplace_back(address);
    coordinator_->wait_for_log("cannot accept connections on port " +
                               address.substr(address.find(':') + 1));
  }
  EXPECT_TRUE(wait_until([&] { return ask_for_metrics().starts_with("HTTP/1.1 200"); }));
  const auto worker = start_worker("a");
  EXPECT_THAT(wait_for_job("23 --bits 1:10"), ElementsAre("23,47"));
  EXPECT_THAT(coordinator_->err(), HasSubstr("accepts connections again"));
}

TEST_F(StayingUp, AThousandWaitingWorkersTakeFewerThanAHundredThreads) {
  raise_descriptor_limit();
  start_coordinator("--db :memory:");
  WaitingWorkers workers(address_, 1000);
  succeed("submit 23 --bits 1:10" + remote());
  EXPECT_TRUE(workers.next_gets_work());
  RecordProperty("threads", std::to_string(process_figure("Threads")));
  EXPECT_LT(process_figure("Threads"), 100);

  coordinator_->signal(SIGTERM);
  EXPECT_EQ(coordinator_->wait().status, 0);
}

TEST_F(StayingUp, AClientRetriesAShortageButNotAMessageThatIsTooLarge) {
  const RpcConnection connection(address_, std::nullopt);
  int calls = 0;
  const auto answered = [&](const std::string& cause) {
    calls = 0;
    const auto call = [&](grpc::ClientContext* /*context*/) {
      return ++calls == 1 ? grpc::Status(grpc::RESOURCE_EXHAUSTED, cause) : grpc::Status::OK;
    };
    retry_through_outage([&] { connection.call(kPatience, {}, call); }, {});
  };
  answered("Server Threadpool Exhausted");
  EXPECT_EQ(calls, 2);
  EXPECT_THROW(answered("Received message larger than max"), CallError);
}

TEST_F(StayingUp, ADamagedRowRaisesAnAlarmAndTheWorkerGivesUpWithTheCause) {
  start_coordinator();
  succeed("submit 11,23,29 --bits 1:10" + remote());
  for (const auto& [damage, cause] : {std::pair{"listed = x'ff'", "list is damaged"},
                                      std::pair{"range_last = 'junk'", "number 'junk'"}}) {
    query(std::string("UPDATE piece SET ") + damage);
    expect_failure("worker --device cpu --threads 1 --exit-when-idle" + remote(), 1, cause);
    EXPECT_THAT(succeed("status --show alarms" + remote()), HasSubstr(cause));
  }
}

TEST_F(StayingUp, ThePageRefusesAnEndlessRequest) {
  start_coordinator("--http " + page_);
  EXPECT_THAT(ask_for_metrics("Cookie: " + std::string(10'000, 'x') + "\r\n"),
              StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(ask_for_metrics("Cookie: " + std::string(20'000, 'x') + "\r\n"),
              StartsWith("HTTP/1.1 431"));

  const long kilobytes_before = process_figure("VmHWM");
  const std::string post = "POST / HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n";
  const std::pair<std::string, std::string> requests[] = {{"", std::string(1, '\0')},
                                                          {"GET /", "x"},
                                                          {"GET / HTTP/1.1\r\nCookie: ", "x"},
                                                          {"GET / HTTP/1.1\r\n", "A: b\r\n"},
                                                          {post, "x"}};
  for (const auto& [start, filler] : requests) {
    std::string megabyte;
    while (megabyte.size() < 1'000'000) megabyte += filler;
    const RawClient client(page_);
    int sent = 0;  // the sockets' buffers take a few
    for (bool open = client.say(start); open && sent < 100; ++sent) open = client.say(megabyte);
    EXPECT_LT(sent, 100) << start;
  }
  EXPECT_LT(process_figure("VmHWM") - kilobytes_before, 10'000);
}

TEST_F(StayingUp, SlowClientsHoldUpNeitherThePageNorTheExit) {
  start_coordinator("--http " + page_);
  std::list<RawClient> slow;
  const auto crowd_in = [&] {
    for (int i = 0; i < 300; ++i) (void)slow.emplace_back(page_).say("G");
  };
  crowd_in();
  EXPECT_THAT(ask_for_metrics(), StartsWith("HTTP/1.1 200"));
  // The deadline is for the whole request, however often a byte arrives.
  EXPECT_TRUE(wait_until([&] { return !slow.back().say("G"); }, std::chrono::seconds(30)));

  crowd_in();
  const RawClient silent(address_);
  coordinator_->signal(SIGTERM);
  EXPECT_TRUE(wait_until([&] { return !coordinator_->running(); }, std::chrono::seconds(15)));
  EXPECT_EQ(coordinator_->wait().status, 0);
}

TEST_F(StayingUp, ARequestForARangeGetsTheWholePage) {
  start_coordinator("--http " + page_);
  const std::string whole = ask_for_metrics();
  EXPECT_THAT(whole, AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("bydiv_factors_total 0")));
  EXPECT_EQ(ask_for_metrics("Range: bytes=0-9\r\n"), whole);
}

TEST_F(StayingUp, TheNextBackupClearsWhatAKilledOneLeft) {
  std::filesystem::create_directories(directory_ / ".bydiv-backup-monday/mine");
  start_coordinator("--db :memory:");
  coordinator_->signal(SIGSTOP);
  const auto killed = start("backup b.db" + remote());
  ASSERT_TRUE(wait_until([&] { return files().size() == 2; }));
  const auto patient = start("backup c.db" + remote());
  ASSERT_TRUE(wait_until([&] { return files().size() == 3; }));
  killed->signal(SIGKILL);
  killed->wait();
  const auto next = start("backup b.db" + remote());
  coordinator_->signal(SIGCONT);
  EXPECT_EQ(next->wait().status, 0) << next->err();
  EXPECT_EQ(patient->wait().status, 0) << patient->err();
  EXPECT_THAT(files(), ElementsAre(".bydiv-backup-monday", "b.db", "c.db"));

  // The backup of a file makes its snapshot in TMPDIR. This is how a kill leaves that.
  std::filesystem::create_directory(directory_ / "bydiv-snapshot-123456");
  for (const char* name : {".bydiv-scratch-lock", "copy.db"}) {
    write_file(directory_ / "bydiv-snapshot-123456" / name, "");
  }
  const Launch launch{.environment = {"TMPDIR=" + directory_.path().string()}};
  EXPECT_EQ(run(directory_, words("backup c.db --overwrite --db b.db"), launch).status, 0);
  EXPECT_THAT(files(), ElementsAre(".bydiv-backup-monday", "b.db", "c.db"));
}

}  // namespace
}  // namespace bydiv::test
