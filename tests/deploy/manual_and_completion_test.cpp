#include <gmock/gmock.h>

#include "tests/support/harness.h"

namespace bydiv::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// What bash offers for the last of `typed`, one to a line.
std::string completions(const TempDir& directory, const Words& typed) {
  write_file(directory / "script", run(directory, {"completion"}).out);
  Words arguments{"-c",
                  R"(source ./script; COMP_WORDS=(bydiv "$@"); COMP_CWORD=$#
                     _bydiv bydiv "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\n' "${COMPREPLY[@]}")",
                  "bash"};
  arguments.insert(arguments.end(), typed.begin(), typed.end());
  return run(directory, arguments, {.program = "bash"}).out;
}

TEST(Completion, OffersCommandsOptionsChoicesAndFiles) {
  const TempDir directory;
  write_file(directory / "my table.csv", "");
  EXPECT_EQ(completions(directory, {"self"}), "selftest\n");
  EXPECT_EQ(completions(directory, {"bench", "--qu"}), "--quick\n");
  EXPECT_EQ(completions(directory, {"bench", "--quick", "--log-"}), "--log-level\n--log-format\n");
  EXPECT_EQ(completions(directory, {"bench", "--arithmetic", ""}), "auto\nfp64\ninteger\n");
  EXPECT_EQ(completions(directory, {"bench", "--format", "=", "j"}), "json\n");
  EXPECT_EQ(completions(directory, {"bench", "--threads", ""}), "\n");
  EXPECT_EQ(completions(directory, {"selftest", "--factors", "my"}), "my table.csv\n");
}

TEST(Manual, HoldsCommandsOptionsAndDefaults) {
  const std::string page = run(TempDir(), {"manual"}).out;
  EXPECT_THAT(page, HasSubstr(R"(.SS \&bydiv bench [SUITE])"));
  EXPECT_THAT(page, HasSubstr(R"(\-\-log\-format\fR \fI\&text|json)"));
  EXPECT_THAT(page, HasSubstr("(default: auto)"));
}

TEST(Version, NamesTheCommitAndTheGpuCode) {
  EXPECT_THAT(
      run(TempDir(), {"--version"}).out,
      ContainsRegex(R"(^bydiv [0-9.]+ \(commit [0-9a-z]+, (no GPU code|GPU code for .+)\))"));
}

}  // namespace
}  // namespace bydiv::test
