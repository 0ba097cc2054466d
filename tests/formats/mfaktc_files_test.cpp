// mfaktc's settings, checkpoints and stages, and the progress file.
#include "formats/gimps/checkpoint.h"
#include "formats/gimps/line_rules.h"
#include "formats/gimps/mfaktc_ini.h"
#include "tests/support/file_fixtures.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using MfaktcFiles = FolderTest;

TEST_F(MfaktcFiles, SettingsAreReadHoweverTheyAreSaved) {
  EXPECT_FALSE(read_mfaktc_ini(path("mfaktc.ini")));
  const std::string ini =
      "# Stages=1\nSievePrimes=25000\nStages=0\nStages=1\nStopAfterFactor = 2 # "
      "now\nV5UserID=123\n";
  for (const auto& [name, text] : saved_forms(ini)) {
    const MfaktcSettings settings = read_mfaktc_ini(write("mfaktc.ini", text)).value();
    EXPECT_FALSE(settings.stages) << name;
    EXPECT_EQ(settings.stop_after_factor, 2) << name;
    EXPECT_EQ(settings.credit.user, "123") << name;
    EXPECT_EQ(settings.credit.computer, "") << name;
  }
  EXPECT_THAT(refusal([&] { (void)read_mfaktc_ini(write("mfaktc.ini", "\nStopAfterFactor=3\n")); }),
              HasSubstr("mfaktc.ini, line 2: StopAfterFactor must be from 0 to 2"));
}

TEST_F(MfaktcFiles, StoppingAfterTheStageIsTheWholeLineWithoutStages) {
  const MfaktcSettings missing = read_mfaktc_ini(write("mfaktc.ini", "")).value();
  EXPECT_TRUE(missing.stages);
  EXPECT_EQ(missing.after_factor(true), AfterFactor::kFinishLevel);
  EXPECT_EQ(missing.after_factor(false), AfterFactor::kContinue);
  EXPECT_EQ((MfaktcSettings{true, 0, {}}.after_factor(true)), AfterFactor::kContinue);
  EXPECT_EQ((MfaktcSettings{false, 2, {}}.after_factor(false)), AfterFactor::kStop);
}

TEST_F(MfaktcFiles, CheckpointsOfEachVersionGiveTheirFactors) {
  const auto divisors = [&](const std::string& line) {
    return read_checkpoint(write("M113.ckp", line)).divisors;
  };
  EXPECT_THAT(divisors("M113 1 20 4620 0.24: 1000 2 3391,23279 5000 CF24A2F9"),
              ElementsAre("3391", "23279"));
  EXPECT_THAT(divisors("M113 1 20 4620 0.23.2: 1000 2 \"3391\",\"23279\" 5000 CF24A2F9\r\n"),
              ElementsAre("3391", "23279"));
  EXPECT_THAT(divisors("M113 1 20 4620 0.24: 1000 0 0 5000 CF24A2F9"), ElementsAre());
  EXPECT_THAT(divisors("M113 1 20 4620 0.21: 1000 1 CF24A2F9"), ElementsAre());
  EXPECT_THAT(refusal([&] { (void)divisors("M113 1"); }), HasSubstr("M113.ckp: it is not"));
}

TEST_F(MfaktcFiles, TheProgressFileGivesTheShareDoneAndTheSpeed) {
  write("M11_1-9_1000000.ckp", "left by a run that was killed");
  write("M11_1-9_4620.ckp", "");
  ProgressFile file(path(""));
  file.write({86000063, 67, 68}, 0.25, Seconds(40));
  EXPECT_THAT(
      read("M86000063_67-68_1000000.ckp"),
      testing::MatchesRegex("M86000063 67 68 1000000 bydiv-[0-9.]+: 249999 0 0 10000 [0-9A-F]{8}"));
  // A whole millisecond is a fifth of this line.
  file.write({3000000019, 64, 65}, 0.01, Seconds(0.005));
  EXPECT_THAT(read("M3000000019_64-65_1000000.ckp"), HasSubstr(": 199999 0 0 1 "));
  EXPECT_FALSE(exists("M86000063_67-68_1000000.ckp") || exists("M11_1-9_1000000.ckp"));
  EXPECT_THAT(find_checkpoints(path("")), ElementsAre(path("M11_1-9_4620.ckp")));
}

TEST(Stages, TheLowLevelsAreOneAndEachLaterLevelIsAnother) {
  const auto levels = [](bool stages, const Assignment& line) {
    std::vector<std::pair<int, int>> all;
    for (const Assignment& stage : LineRules{.stages = stages}.stages_of(line)) {
      all.emplace_back(stage.bit_lo, stage.bit_hi);
    }
    return all;
  };
  using testing::Pair;
  // 2^67 is 0.86e12 values of k, and 2^68 twice that; a stage holds 1.155e12.
  EXPECT_THAT(levels(true, {86000063, 1, 69}),
              ElementsAre(Pair(1, 67), Pair(67, 68), Pair(68, 69)));
  EXPECT_THAT(levels(true, {86000063, 75, 77}), ElementsAre(Pair(75, 76), Pair(76, 77)));
  EXPECT_THAT(levels(false, {86000063, 1, 69}), ElementsAre(Pair(1, 69)));
}

}  // namespace
}  // namespace bydiv
