#include <gmock/gmock.h>

#include "tests/integration/harness.h"

namespace bydiv::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(BenchCommand, ListsTheSuitesAndRefusesOthers) {
  const TempDir directory;
  EXPECT_THAT(run(directory, words("bench --list")).out,
              ContainsRegex("search .*mulmod .*batch-add .*vector-add .*approx .*conditional "));
  const Outcome unknown = run(directory, words("bench vector"));
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no suite 'vector'"));
}

TEST(BenchCommand, PrintsEachFormat) {
  const TempDir directory;
  const auto printed = [&](const std::string& format) {
    const Outcome outcome =
        run(directory, words("bench vector-add --quick --device cpu --format " + format));
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  };
  EXPECT_THAT(printed("text"),
              ContainsRegex("build: bydiv .*GB/s.*float4 .*result: (float.? wins|no winner)"));
  EXPECT_THAT(printed("csv"),
              ContainsRegex("^suite,workload,variant,metric,value,unit,spread,device,.*"
                            "vector-add,1 Mi floats,float2,rate,[0-9.]+,GB/s,"));
  write_file(directory / "out.json", printed("json"));
  EXPECT_EQ(sql(directory, ":memory:",
                "SELECT count(*) FROM json_each(CAST(readfile('out.json') AS TEXT), '$.figures') "
                "WHERE value ->> 'metric' = 'rate' AND value ->> 'value' > 0"),
            "4");
}

}  // namespace
}  // namespace bydiv::test
