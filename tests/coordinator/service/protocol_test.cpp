// The protocol as other people's programs meet it.
#include <fmt/format.h>
#include <google/protobuf/descriptor.pb.h>
#include <grpcpp/impl/codegen/client_unary_call.h>

#include "client/credentials.h"
#include "proto/bydiv/v1/operator.pb.h"
#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

class Protocol : public FleetTest {
 protected:
  Protocol() {
    succeed("credentials keys");
    start_coordinator("--credentials keys/coordinator.credentials");
  }

  // Runs protoc on every .proto file.
  void compile_protocol(Words options) {
    options.emplace_back("-I" BYDIV_SOURCE_DIR);
    for (const auto& file :
         std::filesystem::directory_iterator(BYDIV_SOURCE_DIR "/proto/bydiv/v1")) {
      options.push_back(file.path());
    }
    const Outcome outcome = run(directory_, options, {.program = "protoc"});
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  // Such as "/bydiv.v1.ResultService/ListFactors".
  Words all_calls() {
    compile_protocol({"--descriptor_set_out=schemas"});
    google::protobuf::FileDescriptorSet schemas;
    schemas.ParseFromString(read_file(directory_ / "schemas"));
    Words calls;
    for (const auto& file : schemas.file()) {
      for (const auto& service : file.service()) {
        for (const auto& method : service.method()) {
          calls.push_back(fmt::format("/{}.{}/{}", file.package(), service.name(), method.name()));
        }
      }
    }
    return calls;
  }

  // Makes the call with an empty request, and returns the error's text, if any.
  std::string error_of(const std::string& path, const std::string& role) {
    const RpcConnection connection(
        address_, read_client_credentials(directory_ / ("keys/" + role + ".credentials")));
    v1::BackupRequest empty;  // it takes any reply, as unknown fields
    try {
      connection.call(Seconds(30), {}, [&](grpc::ClientContext* context) {
        return grpc::internal::BlockingUnaryCall(
            connection.channel().get(), {path.c_str(), grpc::internal::RpcMethod::NORMAL_RPC},
            context, v1::BackupRequest(), &empty);
      });
    } catch (const CallError& error) {
      return error.what();
    }
    return "";
  }
};

// A new call fails this test if it has no handler, or if its name and its mark disagree.
TEST_F(Protocol, EveryCallIsAnsweredAndAReaderMayMakeOnlyThoseThatRead) {
  const Words calls = all_calls();
  ASSERT_THAT(calls, testing::Contains("/bydiv.v1.ResultService/ListFactors"));
  const std::string before = query(".dump");
  for (const std::string& call : calls) {
    const bool reads = testing::Value(call, testing::ContainsRegex("/(Get|List|Watch)"));
    EXPECT_EQ(error_of(call, "reader").find("read-only") == std::string::npos, reads) << call;
  }
  EXPECT_EQ(query(".dump"), before);
  for (const std::string& call : calls) {
    EXPECT_THAT(error_of(call, "operator"), Not(testing::HasSubstr("in time"))) << call;
  }
}

TEST_F(Protocol, ThePythonExampleSubmitsWorkAndReadsItsFactors) {
  compile_protocol(
      words("--python_out=. --grpc_out=. --plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin"));
  const std::string manual = read_file(BYDIV_SOURCE_DIR "/docs/api.md");
  const size_t start = manual.find('\n', manual.find("```python"));
  write_file(directory_ / "factors.py", manual.substr(start, manual.find("```", start) - start));
  const auto worker = start_worker("a", "--credentials keys/worker.credentials");
  const Outcome example = run(directory_, {"factors.py", address_, "keys/operator.credentials"},
                              {.program = "/usr/bin/python3"});
  EXPECT_EQ(example.out, "M113 3391\nM113 23279\nM113 65993\nM113 1868569\nM131 263\n") << example;
}

}  // namespace
}  // namespace bydiv::test
