#include <gmock/gmock.h>

#include "worker/bench/suite.h"

namespace bydiv::bench {
namespace {

TEST(Timing, AnOutlierMovesNeitherMedianNorSpread) {
  const Timing timing = summarize({1000, 10, 9, 11, 8});
  EXPECT_DOUBLE_EQ(timing.median, 10);
  EXPECT_DOUBLE_EQ(timing.spread, 0.2);
}

TEST(Timing, WarmsUpAndThenTakesTurns) {
  std::string order;
  const auto contender = [&](char name) {
    return Contender{"", [&order, name] { return (order += name).size() <= 2 ? 100.0 : 1.0; }};
  };
  const std::vector<Timing> timings = time_in_turns(std::vector{contender('a'), contender('b')}, 2);
  EXPECT_EQ(order, "ababab");
  EXPECT_EQ(timings[0].median, 1);
}

Conclusion conclusion_of(const std::vector<Timing>& timings) {
  BenchmarkReport report;
  const auto processor = auxiliary::make_host_processor();
  const auto engine = make_cpu_engine({.threads = 1});
  const std::vector<Contender> contenders{{"a", {}}, {"b", {}}, {"c", {}}};
  Suite("test", *processor, *engine, report, {}).name_winner(contenders, timings);
  return report.conclusions.at(0);
}

TEST(Timing, NamesAWinnerOnlyBeyondTheNoise) {
  const Conclusion clear = conclusion_of({{3, 0.01}, {1, 0.01}, {2, 0.01}});
  EXPECT_EQ(clear.winner, "b");
  EXPECT_EQ(clear.text, "b wins, 2.00x as fast as c");

  const Conclusion tied = conclusion_of({{1, 0.1}, {1.15, 0.1}, {2, 0.1}});
  EXPECT_EQ(tied.winner, "");
  EXPECT_THAT(tied.text, testing::HasSubstr("among a, b is noise"));

  EXPECT_EQ(conclusion_of({{1, 0}, {1.005, 0}, {1.009, 0}}).text,
            "no winner: the difference is noise");
}

}  // namespace
}  // namespace bydiv::bench
