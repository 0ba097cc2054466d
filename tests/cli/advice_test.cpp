#include "cli/advice/advice.h"

#include <gmock/gmock.h>

#include "cli/commands/commands.h"
#include "tests/support/harness.h"

namespace bydiv::test {
namespace {

TEST(Advice, GivesTheCommandThatWasMeant) {
  const std::vector<Command> commands = all_commands();
  for (const auto& [typed, meant] : std::initializer_list<std::pair<const char*, std::string>>{
           {"search 66362159 60 61", "search 66362159 --bits 60:61"},
           {"search 66362159 60:61 --device cpu", "search 66362159 --bits 60:61 --device cpu"},
           {"search 66362159,60,61", "search 66362159 --bits 60:61"},
           {"search Factor=N/A,66362159,60,61", "search 66362159 --bits 60:61"},
           {"search 66362159 61", "search 66362159 --bits 1:61"},
           {"search 113 11 13", "search 113,11,13 --bits 1:40"},
           {"-tf 66362159 60 61 -d 0", "search 66362159 --bits 60:61 --device 0"},
           {"66362159 --bits 60:61", "search 66362159 --bits 60:61"},
           {"serach 113 --bit 1:20", "search 113 --bits 1:20"},
           {"--db a.db results 113", "results 113 --db a.db"},
           {"search 113 --bits 10 20", "search 113 --bits 10:20"},
           {"search 113 --bits 10-20", "search 113 --bits 10:20"},
           {"search 113 --bits 20:10", "search 113 --bits 10:20"},
           {"search 113 --bits 2^10:2^20", "search 113 --bits 10:20"},
           {"search 113 --bits 20", "search 113 --bits 1:20"},
           {"search 11 23 29 --bits 1:9", "search 11,23,29 --bits 1:9"},
           {"search 66,362,159 --bits 1:9", "search 66362159 --bits 1:9"},
           {"search M 66362159 --bits 1:9", "search 66362159 --bits 1:9"},
           {"search 1000-2000 --bits 1:9", "search 1000:2000 --bits 1:9"},
           {"search 11 --bits 1:9 --threads 2 --coordinator head",
            "submit 11 --bits 1:9 --wait --coordinator head:7467"}}) {
    EXPECT_EQ(advice_for_slips(commands, words(typed), "'x' was not expected"),
              "; try: bydiv " + meant);
  }
}

TEST(Advice, IsSilentWhereTheWordsShowNoSlip) {
  const std::vector<Command> commands = all_commands();
  for (const char* typed :
       {"search 15 --bits 1:9", "search --bits=1:300 11,23", "import absent.txt", "frobnicate",
        "search 1G:2G --k 1:5M --db /absent/a.db", "search 11 --bits 1:9 --frobnicate"}) {
    EXPECT_EQ(advice_for_slips(commands, words(typed), "any message"), "") << typed;
  }
}

TEST(Advice, QuotesWordsForTheShell) {
  EXPECT_EQ(advice_for_database_in_use(all_commands(),
                                       Words{"import", "Ann's $(list).txt", "--db", "a.db"},
                                       {7, "localhost:7467", "/my keys/operator.credentials"}),
            R"(; try: bydiv import 'Ann'\''s $(list).txt' --coordinator localhost:7467 )"
            "--credentials '/my keys/operator.credentials'");
}

}  // namespace
}  // namespace bydiv::test
