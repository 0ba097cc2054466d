#include <fmt/format.h>

#include <cmath>

#include "cli/commands/commands.h"
#include "cli/options/work_options.h"
#include "cli/output/output.h"
#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "common/base/errors.h"

namespace bydiv {
namespace {

// An end of a range of divisors. No prime is lost or gained by writing 2^n for 2^n - 1.
std::string divisor_text(u256 value, bool is_last) {
  const int length = bit_length(value);
  if (is_last && length > 1 && value == u256::ones(length)) return fmt::format("2^{}", length);
  if (length > 1 && value == u256{1} << (length - 1)) return fmt::format("2^{}", length - 1);
  return to_decimal(value);
}

Cell stretches_cell(const v1::CoverageRun& run, v1::Stretch::Kind kind) {
  std::vector<std::string> ranges;
  for (const v1::Stretch& stretch : run.stretches()) {
    if (stretch.kind() != kind) continue;
    const auto [first, last] = from_proto(stretch.range());
    ranges.push_back(stretch.axis() == v1::Block::AXIS_K
                         ? fmt::format("k {}:{}", first, last)
                         : divisor_text(first, false) + ':' + divisor_text(last, true));
  }
  return ranges.empty() ? Cell() : Cell(fmt::format("{}", fmt::join(ranges, " ")));
}

void run_coverage(const Arguments& arguments) {
  v1::ListCoverageRequest request;
  request.set_composite(arguments.given("--composite"));
  if (arguments.given("--bits")) {
    to_proto(read_bits(arguments.text("--bits")).span, request.mutable_target());
  }
  const std::optional<Exponents> exponents = read_exponents(arguments, form_of(request));
  if (!exponents) throw InputError("no exponents were given; name them like 66362159 or 1000:2000");
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);

  const bool only_gaps = arguments.given("--gaps");
  Output output(read_format(arguments));
  output.table(
      "coverage",
      {"exponent_first", "exponent_last", "depth_bits", "factors", "searched", "imported", "gaps"},
      only_gaps ? "No gaps." : "No exponents.");
  for_each_page_of(
      *exponents, OperatorClient(source.connection()), &ResultStub::ListCoverage, request,
      [&](const v1::ListCoverageResponse& page) {
        for (const v1::CoverageRun& run : page.runs()) {
          const bool untouched = run.stretches().empty() && !request.has_target();
          const Cell gaps = untouched ? Cell("all") : stretches_cell(run, v1::Stretch::KIND_GAP);
          if (only_gaps && gaps.kind == Cell::Kind::kNull) continue;
          const Cell depth(std::floor(run.depth_bits() * 100) / 100);
          output.row({Cell::wide(run.exponent_first()), Cell::wide(run.exponent_last()),
                      depth.shown_as(depth.text), run.factor_count(),
                      stretches_cell(run, v1::Stretch::KIND_SEARCHED),
                      stretches_cell(run, v1::Stretch::KIND_IMPORTED), gaps});
        }
      });
  output.finish();
}

}  // namespace

Command coverage_command() {
  return {
      .name = "coverage",
      .summary = "Show how deep exponents have been searched, and the gaps",
      .options = join({
          exponent_options(),
          {
              {"--bits", "LO:HI", "Look for gaps in 2^LO <= q < 2^HI"},
              {"--gaps", "", "Only the exponents that have a gap"},
              {"--composite", "", "What --composite jobs have searched"},
              format_option(),
          },
          source_options(),
      }),
      .examples = {"bydiv coverage 66362159", "bydiv coverage 1e6:2e6 --bits 1:60 --gaps"},
      .run = run_coverage,
  };
}

}  // namespace bydiv
