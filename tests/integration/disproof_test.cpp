// A factor that turns up in a range which was imported without it, as a user meets it.
#include "tests/support/fleet.h"

namespace bydiv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FalseImport : public FleetTest {
 protected:
  FalseImport() {
    write_file(directory_ / "range.txt", "no factor for M113 from 2^1 to 2^30\n");
    write_file(directory_ / "factor.csv", "113,3391\n");
    succeed("import range.txt");
  }

  void expect_contradiction(const std::string& line) {
    const Outcome outcome = run(directory_, words(line));
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("M113, bits 1:30: this imported range was recorded without "
                                       "the factor 3391 of M113, and is withdrawn"));
    coordinator_.reset();
    EXPECT_THAT(succeed("status"), HasSubstr("contradiction"));
    EXPECT_EQ(query("SELECT count(*) FROM coverage WHERE source = 'imported'"), "0");
    EXPECT_THAT(search("113 --bits 1:30"),
                ElementsAre("113,3391", "113,23279", "113,65993", "113,1868569"));
    succeed("verify");
  }
};

TEST_F(FalseImport, IsWithdrawnByAnImportedFactor) {
  EXPECT_THAT(search("113 --bits 1:30"), ElementsAre()) << "this job rests on the import";
  expect_contradiction("import factor.csv");
}

TEST_F(FalseImport, IsWithdrawnByAFactorSentToACoordinator) {
  start_coordinator();
  expect_contradiction("import factor.csv" + remote());
}

TEST_F(FalseImport, IsWithdrawnByASearch) {
  expect_contradiction("search 113 --bits 1:12 --witness-bits 4 --device cpu");
}

}  // namespace
}  // namespace bydiv::test
