// What a running coordinator must not accept: strangers, malformed messages and false results.
#include <grpcpp/impl/codegen/client_unary_call.h>

#include <cmath>

#include "cli/options/source_options.h"
#include "client/credentials.h"
#include "client/operator_client.h"
#include "common/base/errors.h"
#include "common/limits.h"
#include "proto/bydiv/v1/operator.grpc.pb.h"
#include "proto/bydiv/v1/worker.grpc.pb.h"
#include "proto/convert_work.h"
#include "tests/support/fleet.h"
#include "worker/link.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Refusals : public FleetTest {
 protected:
  // The test plays a worker itself.
  void register_rogue(double speed = 1e9, const std::string& device = "GPU-rogue") {
    link_ = worker::make_grpc_link(RpcConnection(address_, std::nullopt));
    session_ = link_->open_session({"rogue", device, "Rogue", "test", speed}, {}).id;
  }

  // Leases a unit, and returns a report that claims all of it.
  Report claim_a_unit() {
    const Offer lease = link_->acquire(session_, {}, true, {}).offer.value_or(Offer());
    Report report;
    report.session = session_;
    report.lease = lease.lease;
    report.searched = extent(lease.task.block, lease.cut);
    report.busy = Seconds(0.001);
    report.slices = 1;
    return report;
  }

  // Returns what the coordinator had against it, if anything.
  std::string send(const Report& report) {
    try {
      link_->report(report, {});
      return "";
    } catch (const CallError& error) {
      EXPECT_NE(error.kind(), CallError::Kind::kOutage) << error.what();
      return error.what();
    }
  }

  std::string token_in(const std::string& file) {
    const std::string text = read_file(directory_ / file);
    return text.substr(text.find("token = ") + 8, 64);
  }

  std::shared_ptr<worker::Link> link_;
  i64 session_ = 0;
};

TEST_F(Refusals, AFalseFactorQuarantinesTheDeviceUntilAnOperatorLiftsIt) {
  start_coordinator();
  const std::string work = "30740051 --divisors 11175258286831664177:11175259286831664177";
  succeed("submit " + work + remote());
  register_rogue();
  Report report = claim_a_unit();
  report.findings.factors = {{30740051, 11175258286831664177U}};
  send(report);
  EXPECT_EQ(query("SELECT (SELECT count(*) FROM factors), count(*) FROM coverage"), "0|0");
  EXPECT_THAT(succeed("status --show alarms" + remote()),
              testing::ContainsRegex("quarantined +GPU-rogue .*11175258286831664177"));
  EXPECT_THROW(register_rogue(), CallError);

  const auto honest = start_worker("honest");
  EXPECT_THAT(wait_for_job(work), testing::IsEmpty());
  EXPECT_EQ(query("SELECT range_first, range_last FROM coverage"),
            "11175258286831664177|11175259286831664177");
  expect_failure("lift-quarantine nobody" + remote(), 2, "nobody");
  succeed("lift-quarantine rogue" + remote());
  EXPECT_NO_THROW(register_rogue());
}

TEST_F(Refusals, ARangeThatWasClaimedButNotSearchedIsSearchedAgain) {
  start_coordinator();
  succeed("submit 350377 --bits 1:40" + remote());
  register_rogue();
  send(claim_a_unit());
  const auto honest = start_worker("honest");
  EXPECT_THAT(wait_for_job("350377 --bits 1:40"), ElementsAre("350377,348318885503"));
  EXPECT_THAT(succeed("status --show workers --format csv" + remote()),
              HasSubstr("rogue,quarantined"));
}

TEST_F(Refusals, MalformedAndOversizedMessagesChangeNothing) {
  start_coordinator();
  succeed("submit 350377 --bits 1:40" + remote());
  EXPECT_THROW(register_rogue(std::nan("")), CallError);
  register_rogue();
  Report report = claim_a_unit();
  report.busy = Seconds(std::nan(""));
  EXPECT_NE(send(report), "");
  report.busy = Seconds(1);
  report.error.assign(kMaxMessageBytes + 1, 'x');
  EXPECT_THAT(send(report), HasSubstr("larger than max"));
  EXPECT_EQ(query("SELECT state, (SELECT count(*) FROM coverage) FROM jobs"), "active|0");
}

TEST_F(Refusals, AUnitThatKeepsFailingIsSetAsideUntilAnOperatorRetriesIt) {
  start_coordinator();
  const std::string submit = "submit 350377 --bits 1:40" + remote();
  const auto waiter = start(submit + " --wait");
  waiter->wait_for_log("job 1");
  for (int device = 0; device < 20 && query("SELECT state FROM jobs") == "active"; ++device) {
    register_rogue(1e9, "GPU-" + std::to_string(device));
    Report report = claim_a_unit();
    report.searched.reset();
    report.ending = Report::Ending::kFailed;
    report.error = "illegal address";
    EXPECT_EQ(send(report), "");
  }
  EXPECT_EQ(waiter->wait().status, 1);
  EXPECT_THAT(waiter->err(), HasSubstr("stalled"));
  EXPECT_THAT(succeed("status --show alarms" + remote()),
              testing::ContainsRegex("set aside .*illegal address"));
  EXPECT_EQ(query("SELECT count(*) FROM coverage"), "0");
  succeed("retry 1" + remote());
  EXPECT_EQ(query("SELECT state, set_aside_units FROM jobs"), "active|0");
}

TEST_F(Refusals, AnotherProtocolVersionAndHalfAListChangeNothing) {
  start_coordinator();
  const RpcConnection connection(address_, std::nullopt);
  v1::RegisterRequest registration;
  registration.set_protocol_version(kProtocolVersion + 1);
  EXPECT_THAT(
      [&] { OperatorClient(connection).unary(&v1::WorkerService::Stub::Register, registration); },
      testing::ThrowsMessage<CallError>(HasSubstr("protocol version")));

  v1::SubmitRequest half;
  to_proto(JobSpec{{{{11, 23}, Exponents::Selection::kOnlyListed}, Range::bits(1, 9)}},
           half.mutable_spec());
  half.set_exponent_count(2);
  half.add_exponents(11);
  const auto send_half = [&](grpc::ClientContext* context) {
    v1::OperatorService::Stub stub(connection.channel());
    v1::SubmitResponse response;
    const auto stream = stub.Submit(context, &response);
    stream->WriteLast(half, {});
    return stream->Finish();
  };
  EXPECT_THAT([&] { connection.call(kPatience, {}, send_half); },
              testing::ThrowsMessage<CallError>(HasSubstr("announced")));
  EXPECT_EQ(query("SELECT (SELECT count(*) FROM jobs), count(*) FROM workers"), "0|0");
}

TEST_F(Refusals, HealthNeedsNoToken) {
  succeed("credentials keys");
  start_coordinator("--credentials keys/coordinator.credentials");
  ClientCredentials credentials = read_client_credentials(directory_ / "keys/worker.credentials");
  credentials.token.clear();
  const RpcConnection connection(address_, credentials);
  v1::RetryResponse health;  // gRPC ships no header for its reply, which has the same one field
  connection.call(kPatience, {}, [&](grpc::ClientContext* context) {
    const grpc::internal::RpcMethod check("/grpc.health.v1.Health/Check",
                                          grpc::internal::RpcMethod::NORMAL_RPC);
    return grpc::internal::BlockingUnaryCall(connection.channel().get(), check, context,
                                             v1::BackupRequest(), &health);
  });
  constexpr u32 kServing = 1;
  EXPECT_EQ(health.units(), kServing);
}

TEST_F(Refusals, AnAddressBeyondLoopbackNeedsCredentialsOrInsecure) {
  for (const char* host :
       {"0.0.0.0", "[::]", "192.0.2.1", "localhost.example", "127.0.0.1.example"}) {
    const Address address = parse_address(std::string(host) + ":7467", "address");
    EXPECT_THROW(require_loopback(address, false), InputError) << host;
    EXPECT_NO_THROW(require_loopback(address, true));
  }
  for (const char* text : {"localhost:1", "127.0.0.2:1", "[::1]:1"}) {
    EXPECT_NO_THROW(require_loopback(parse_address(text, "address"), false));
  }
  for (const char* text : {"7467", ":7467", "::1:7467", "unix:/tmp/x:1", "a:65536", "a:"}) {
    EXPECT_THROW((void)parse_address(text, "address"), InputError) << text;
  }
  expect_failure("coordinator --listen 0.0.0.0:0", 2, "--insecure");
}

TEST_F(Refusals, TokensDecideWhoMayDoWhat) {
  succeed("credentials keys");
  succeed("credentials other");
  expect_failure("credentials keys", 2, "exists");
  EXPECT_EQ(std::filesystem::status(directory_ / "keys/worker.credentials").permissions(),
            std::filesystem::perms(0600));
  const std::string secret = token_in("keys/worker.credentials");
  std::string forged = read_file(directory_ / "keys/worker.credentials");
  write_file(directory_ / "forged", forged.replace(forged.find(secret), 64, std::string(64, '0')));
  expect_failure("coordinator --credentials keys/worker.credentials", 2, "coordinator.credentials");
  start_coordinator("--credentials keys/coordinator.credentials --log-level debug");

  const std::string submit = "submit 23 --bits 1:10" + remote();
  const std::string as = " --credentials ";
  expect_failure(submit, 1, "--credentials");
  expect_failure(submit + as + "forged", 1, "token");
  expect_failure(submit + as + "keys/worker.credentials", 1, "refused");
  expect_failure(submit + as + "keys/coordinator.credentials", 2, "token");
  expect_failure("cancel 1" + remote() + as + "keys/worker.credentials", 1, "refused");
  expect_failure("worker --device cpu" + remote() + as + "forged", 1, "token");
  expect_failure("results" + remote() + as + "keys/worker.credentials", 1, "operator's");
  expect_failure("backup x.db" + remote() + as + "keys/worker.credentials", 1, "operator's");
  expect_failure("worker --device cpu" + remote() + as + "other/worker.credentials", 1, "trust");
  const std::string authority = forged.substr(forged.find("-----BEGIN"));
  const auto tokenless = worker::make_grpc_link(RpcConnection(address_, {{authority, ""}}));
  const Registration identity{"rogue", "GPU-rogue", "Rogue", "test", 1e9};
  EXPECT_THAT([&] { tokenless->open_session(identity, {}); },
              testing::ThrowsMessage<CallError>(HasSubstr("token")));
  EXPECT_EQ(query("SELECT (SELECT count(*) FROM jobs), count(*) FROM workers"), "0|0");

  const auto worker = start_worker("a", as + "keys/worker.credentials --log-level debug");
  EXPECT_THAT(wait_for_job("23 --bits 1:10" + as + "keys/operator.credentials"),
              ElementsAre("23,47"));
  const std::string reader = remote() + as + "keys/reader.credentials";
  EXPECT_THAT(factor_lines(succeed("results --format csv" + reader)), ElementsAre("23,47"));
  EXPECT_THAT(succeed("coverage 23" + reader), HasSubstr("23"));
  succeed("status" + reader);
  for (const std::string change :
       {"submit 29 --bits 1:10", "cancel 1", "retry 1", "backup x.db", "worker --device cpu"}) {
    expect_failure(change + reader, 1, "read-only");
  }
  const std::string traces = coordinator_->err() + worker->err() + query(".dump") +
                             read_file(directory_ / "keys/coordinator.credentials");
  EXPECT_THAT(traces, Not(HasSubstr(secret)));
  EXPECT_THAT(traces, Not(HasSubstr(token_in("keys/operator.credentials"))));
}

}  // namespace
}  // namespace bydiv::test
