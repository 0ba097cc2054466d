// A database that a release wrote must open, whole, in every later one. Each schema version that is
// released adds a file to databases/.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/harness.h"

namespace bydiv::test {
namespace {

using testing::HasSubstr;

class ReleasedDatabases : public testing::Test {
 protected:
  void restore(int version) {
    const std::string dump =
        read_file(BYDIV_DATABASES "/version-" + std::to_string(version) + ".sql");
    ASSERT_EQ(run(folder, {"-bail", "bydiv.db"}, {.input = dump, .program = "sqlite3"}).status, 0);
  }

  std::string succeed(std::string_view line) {
    const Outcome outcome = run(folder, words(line));
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }

  // If a migrated database has another schema, someone has edited a released migration.
  void expect_schema_of_new_database() {
    succeed("search 11 --bits 1:9 --device cpu --db new.db");
    const std::string schema = "SELECT sql FROM sqlite_schema ORDER BY name";
    EXPECT_EQ(sql(folder, "bydiv.db", schema), sql(folder, "new.db", schema));
  }

  const TempDir folder;
};

TEST_F(ReleasedDatabases, Version1OpensWholeAndResumes) {
  restore(1);

  // A command that only reads leaves the file as it is.
  EXPECT_THAT(succeed("results 131"), HasSubstr("10350794431055162386718619237468234569"));
  EXPECT_EQ(sql(folder, "bydiv.db", "PRAGMA user_version"), "1");

  Process search(folder, words("search 1000003 --bits 1:54 --device cpu --threads 1"));
  search.wait_for_log("resuming at");
  search.signal(SIGINT);
  search.wait();

  EXPECT_THAT(succeed("verify"),
              testing::AllOf(HasSubstr("factors: 18\n"), HasSubstr("imported_ranges: 1\n")));
  EXPECT_THAT(succeed("results 131"), HasSubstr("10350794431055162386718619237468234569"));
  EXPECT_THAT(succeed("export --format primenet"), HasSubstr(R"("factors":["6400193"])"));
  EXPECT_EQ(sql(folder, "bydiv.db", "SELECT count(*) FROM jobs"), "6");

  expect_schema_of_new_database();
}

TEST_F(ReleasedDatabases, Version2OpensWholeAndResumesItsPass) {
  restore(2);

  Process search(folder, words("search 1000003 --bits 59:60 --device cpu --threads 1"));
  search.wait_for_log("by the lattice, resuming at");
  search.signal(SIGINT);
  search.wait();

  EXPECT_THAT(succeed("verify"), HasSubstr("problems: 0\n"));
  EXPECT_EQ(sql(folder, "bydiv.db", "SELECT count(*) FROM pass WHERE NOT finished"), "1");
  EXPECT_EQ(
      sql(folder, "bydiv.db", "SELECT number FROM all_factors WHERE form <> 'mersenne' ORDER BY 1"),
      "F5\nW29");
  EXPECT_THAT(succeed("export --format primenet"), HasSubstr(R"("bithi":12,"rangecomplete":true)"));
  EXPECT_THAT(succeed("survivors 1000:1100"), HasSubstr("1061"));

  expect_schema_of_new_database();
}

}  // namespace
}  // namespace bydiv::test
