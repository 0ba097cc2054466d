#include <gmock/gmock.h>

#include "tests/support/harness.h"

namespace bydiv::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Presets : public testing::Test {
 protected:
  Outcome run_with(std::string_view config, const Words& variables, std::string_view line) {
    write_file(directory_ / "a.conf", config);
    Words environment = variables;
    environment.emplace_back("BYDIV_CONFIG=a.conf");
    return run(directory_, words(line), {.environment = environment});
  }

  void expect_refusal(std::string_view config, const Words& variables, const std::string& cause) {
    const Outcome outcome = run_with(config, variables, "selftest");
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }

  TempDir directory_;
};

TEST_F(Presets, TheCommandLineBeatsAVariableWhichBeatsTheFile) {
  const auto* const csv = "suite,question";
  EXPECT_THAT(run_with("format = csv", {}, "bench --list").out, StartsWith(csv));
  EXPECT_THAT(run_with("format = csv", {"BYDIV_FORMAT="}, "bench --list").out, StartsWith(csv));
  EXPECT_THAT(run_with("format = csv", {"BYDIV_FORMAT=json"}, "bench --list").out, StartsWith("{"));
  EXPECT_THAT(run_with("", {"BYDIV_FORMAT=json"}, "bench --list --format csv").out,
              StartsWith(csv));
}

TEST_F(Presets, ASectionAppliesToItsCommandAlone) {
  const auto* const config =
      "format = json\nseed = 3\n[bench]\nformat = csv\n[selftest]\nformat = text";
  EXPECT_THAT(run_with(config, {"BYDIV_LIST=yes"}, "bench").out, StartsWith("suite,question"));
}

TEST_F(Presets, AFileMayBeTypedInManyWays) {
  for (const auto* config :
       {"\xEF\xBB\xBF# a title\r\n\r\n[ Bench ]\r\n\tFORMAT=\"csv\"  # why\r\nList = TRUE\r\n",
        "; a title\nBYDIV_FORMAT='csv'\n--list=1\nlog_level = error\ndevice ="}) {
    EXPECT_THAT(run_with(config, {}, "bench").out, StartsWith("suite,question")) << config;
  }
}

TEST_F(Presets, AQuotedValueMayHoldAHashAndAPlainOneAnApostrophe) {
  expect_refusal("format = 'a #1' # why", {}, "--format 'a #1' is not");
  expect_refusal("format = \"a #1\"", {}, "--format 'a #1' is not");
  expect_refusal("format = it's # why", {}, "--format 'it's' is not");
}

TEST_F(Presets, AStrongerSourceHidesARivalOption) {
  const Outcome outcome = run_with("coordinator = localhost:1", {"BYDIV_DB=none.db"}, "status");
  EXPECT_THAT(outcome.err, HasSubstr("there is no database none.db"));
}

TEST_F(Presets, AFaultIsNamedWithItsPlace) {
  expect_refusal("\nthreds = 2", {}, "a.conf, line 2: bydiv has no option --threds");
  expect_refusal("[bench]\nseed = 2", {}, "a.conf, line 2: bydiv bench has no option --seed");
  expect_refusal("[benches]", {}, "a.conf, line 1: [benches] is not a command");
  expect_refusal("threads 2", {}, "a.conf, line 1: 'threads 2' is neither");
  expect_refusal("threads = 1\nthreads = 2", {},
                 "line 2: --threads is already set at a.conf, line 1");
  expect_refusal("config = b.conf", {}, "cannot name another");
  expect_refusal("format = xml", {}, "a.conf, line 1: --format 'xml' is not one of");
  expect_refusal("threads = -1", {}, "--threads comes from a.conf, line 1");
  expect_refusal("", {"BYDIV_THREADS=many"}, "--threads comes from BYDIV_THREADS");
  EXPECT_THAT(run_with("", {"BYDIV_LIST=maybe"}, "bench").err,
              HasSubstr("BYDIV_LIST: --list is true or false"));
  EXPECT_EQ(run_with("", {}, "bench --list --config missing.conf").status, 2);
}

}  // namespace
}  // namespace bydiv::test
