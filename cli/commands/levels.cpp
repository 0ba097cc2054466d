#include <spdlog/spdlog.h>

#include <cmath>
#include <map>

#include "cli/commands/commands.h"
#include "cli/options/form_options.h"
#include "cli/options/work_options.h"
#include "cli/output/output.h"
#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "coordinator/ledger/expected_factors.h"

namespace bydiv {
namespace {

// The pages of the answer, added up.
class LevelTotals {
 public:
  void add(const v1::ListLevelsResponse& page) {
    for (const Level& part : page.levels()) {
      Level& sum = levels_[part.bits()];
      sum.set_exponents(sum.exponents() + part.exponents());
      sum.set_imported(sum.imported() + part.imported());
      sum.set_factors(sum.factors() + part.factors());
      sum.set_expected(sum.expected() + part.expected());
      sum.set_shortfall(sum.shortfall() || part.shortfall());
    }
    exponents_ += page.exponent_count();
    survivors_ += page.survivor_count();
    estimated_ = estimated_ || page.estimated();
  }

  void print(Format format) const {
    const auto count = [](double value) { return Cell(std::llround(value)); };
    Output output(format);
    output.table(
        "levels",
        {"bits_low", "bits_high", "exponents", "imported", "factors", "expected", "shortfall"},
        "Nothing has been searched there.");
    int shortfalls = 0;
    for (const auto& [bits, level] : levels_) {
      // Both the pages and their sum are tested: the sum can hide one bad range, and a small loss
      // everywhere may show in no single page.
      const bool shortfall = level.shortfall() || is_shortfall(level.factors(), level.expected());
      shortfalls += shortfall ? 1 : 0;
      output.row({bits, bits + 1, count(level.exponents()), count(level.imported()),
                  count(level.factors()), expectation_cell(level.expected()),
                  Cell(shortfall).shown_as(shortfall ? "TOO FEW" : "-")});
    }
    output.field("exponents", count(exponents_));
    output.field("survivors", count(survivors_));
    output.field("estimated", estimated_);
    output.finish();
    if (shortfalls == 0) return;
    spdlog::warn(
        "levels with fewer factors than chance explains, in all or part of these exponents: {}; "
        "ask about narrower ranges to find where",
        shortfalls);
  }

 private:
  using Level = v1::ListLevelsResponse::Level;

  std::map<u32, Level> levels_;
  double exponents_ = 0;
  double survivors_ = 0;
  bool estimated_ = false;
};

void run_levels(const Arguments& arguments) {
  const Numbers numbers = read_campaign_numbers(arguments);
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);
  const OperatorClient client(source.connection());
  client.require_newer_than_0_1("levels");
  v1::ListLevelsRequest request;
  request.set_form(to_proto(numbers.form));
  LevelTotals totals;
  for_each_page_of(numbers.exponents, client, &ResultStub::ListLevels, request,
                   [&](const v1::ListLevelsResponse& page) { totals.add(page); });
  totals.print(read_format(arguments));
}

}  // namespace

Command levels_command() {
  return {
      .name = "levels",
      .summary = "Compare the factors found at each bit level with the number expected",
      .options = join({exponent_options(), form_options(), {format_option()}, source_options()}),
      .examples = {"bydiv levels 4e9:4.1e9", "bydiv levels 1e6:2e6 --form wagstaff --format csv"},
      .run = run_levels,
  };
}

}  // namespace bydiv
