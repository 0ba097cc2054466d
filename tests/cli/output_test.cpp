#include "cli/output/output.h"

#include <gtest/gtest.h>

#include <cmath>

#include "cli/output/progress.h"
#include "cli/output/quantities.h"
#include "formats/text/escape.h"

namespace bydiv {
namespace {

std::string printed_table(Format format, const std::string& name) {
  char* data = nullptr;
  size_t size = 0;
  std::FILE* const stream = open_memstream(&data, &size);
  Output output(format, stream);
  output.table("rows", {"name", "wide", "count"});
  output.row({name, Cell::wide(kMaxU128), -3});
  output.row({Cell(), Cell::wide(7), std::nan("")});
  output.field("total", 2);
  output.finish();
  std::fclose(stream);
  std::string text(data, size);
  std::free(data);
  return text;
}

TEST(Output, JsonHasWideIntegersAsStrings) {
  EXPECT_EQ(printed_table(Format::kJson, "a\"b\\c\xff"), R"({
  "rows": [
    {"name": "a\"b\\c\ufffd", "wide": "340282366920938463463374607431768211455", "count": -3},
    {"name": null, "wide": "7", "count": null}
  ],
  "total": 2
}
)");
}

TEST(Output, CsvKeepsFormulasAsTextAndNumbersAsNumbers) {
  EXPECT_EQ(printed_table(Format::kCsv, "=1+1"),
            "name,wide,count\n'=1+1,340282366920938463463374607431768211455,-3\n,7,\n");
  EXPECT_EQ(csv_text(" @a,\"b\""), "\"' @a,\"\"b\"\"\"");
  EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
}

TEST(Output, TextIsAlignedAndCannotSteerATerminal) {
  EXPECT_EQ(printed_table(Format::kText, "\x1b[2J"),
            "name                                        wide  count\n"
            "\\x1b[2J  340282366920938463463374607431768211455     -3\n"
            "-                                              7      -\n"
            "total: 2\n");
  EXPECT_EQ(terminal_text("é\xc2\x9b\n"), "é\\x9b\\x0a");
}

TEST(Output, AFullDiskIsAnError) {
  std::FILE* const full = std::fopen("/dev/full", "w");
  ASSERT_NE(full, nullptr);
  Output output(Format::kCsv, full);
  output.table("rows", {"a"});
  EXPECT_THROW(output.finish(), std::system_error);
  std::fclose(full);
}

TEST(Wording, DurationsAndRates) {
  EXPECT_EQ(duration_words(0.4213), "0.421 s");
  EXPECT_EQ(duration_words(59.9), "1 min 00 s");
  EXPECT_EQ(duration_words(18'420), "5 h 07 min");
  EXPECT_EQ(duration_words(1.073e10), "340 years");
  EXPECT_EQ(rate_words(313e9, 10'956.0 / 86'400), "313 G k/s, 10956 GHz-days/day");
  EXPECT_EQ(size_words(1, false), "1 value of k");
  EXPECT_EQ(size_words(1000, false), "1000 values of k");
  EXPECT_EQ(size_words(17.4e9, true), "17.4 G pairs");
}

TEST(ProgressBar, FitsAnyTerminal) {
  const Progress progress{0.5, "313 G k/s", 200, 1};
  EXPECT_EQ(progress_bar(progress, 56), "[=====>     ] 50.0%, 313 G k/s, 3 min 20 s left, 1 found");
  for (int width = 1; width < 200; ++width) {
    EXPECT_LE(progress_bar(progress, width).size(), static_cast<size_t>(width));
  }
}

}  // namespace
}  // namespace bydiv
