#include <fmt/format.h>

#include <cmath>

#include "cli/commands/commands.h"
#include "cli/options/form_options.h"
#include "cli/options/work_options.h"
#include "cli/output/output.h"
#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "common/base/errors.h"
#include "formats/text/number_names.h"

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

// Coverage of Fermat numbers is by n, also where that is given as EXPONENTS.
std::vector<Numbers> read_covered_numbers(const Arguments& arguments, Form form) {
  if (form == Form::kFermat && names_exponents(arguments)) {
    if (arguments.given("--n") || split_number_name(arguments.text("EXPONENTS")).form) {
      throw InputError("coverage of Fermat numbers is by n alone; write it like: fermat --n 30:40");
    }
    const Exponents exponents = read_exponents(arguments, form).value();
    require_within_limits(form, exponents.span);
    return {{form, exponents}};
  }
  std::vector<Numbers> numbers = read_numbers(arguments, form);
  if (!numbers.empty()) return numbers;
  if (form == Form::kFermat || form == Form::kDoubleMersenne) return all_numbers(form);
  throw InputError("no exponents were given; name them like 66362159 or 1000:2000");
}

void print_run(Output& output, const v1::CoverageRun& run, const v1::ListCoverageRequest& request,
               bool only_gaps) {
  const bool untouched = run.stretches().empty() && !request.has_target();
  const Cell gaps = untouched ? Cell("all") : stretches_cell(run, v1::Stretch::KIND_GAP);
  if (only_gaps && gaps.kind == Cell::Kind::kNull) return;
  const Form form = form_of(request);
  const auto shown = [&](u64 exponent) {
    return Cell::wide(form == Form::kDoubleMersenne ? form.power(exponent) : exponent);
  };
  const Cell depth(std::floor(run.depth_bits() * 100) / 100);
  output.row({shown(run.exponent_first()), shown(run.exponent_last()), depth.shown_as(depth.text),
              run.factor_count(), stretches_cell(run, v1::Stretch::KIND_SEARCHED),
              stretches_cell(run, v1::Stretch::KIND_IMPORTED), gaps});
}

void run_coverage(const Arguments& arguments) {
  v1::ListCoverageRequest request;
  request.set_wide(true);
  const Form form = read_form_or_composite(arguments);
  const auto target =
      arguments.given("--bits") ? std::optional(read_bits(arguments.text("--bits"))) : std::nullopt;
  if (target) to_proto(target->span, request.mutable_target());
  const std::vector<Numbers> wanted = read_covered_numbers(arguments, form);
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);
  const OperatorClient client(source.connection());
  for (const Numbers& numbers : wanted) {
    client.require_knowledge_of({numbers.exponents, target.value_or(Range{}), numbers.form});
  }

  const bool only_gaps = arguments.given("--gaps");
  Output output(read_format(arguments));
  output.table(
      "coverage",
      {"exponent_first", "exponent_last", "depth_bits", "factors", "searched", "imported", "gaps"},
      only_gaps ? "No gaps." : "No exponents.");
  for (const Numbers& numbers : wanted) {
    set_form(numbers.form, &request);
    for_each_page_of(numbers.exponents, client, &ResultStub::ListCoverage, request,
                     [&](const v1::ListCoverageResponse& page) {
                       for (const v1::CoverageRun& run : page.runs())
                         print_run(output, run, request, only_gaps);
                     });
  }
  output.finish();
}

}  // namespace

Command coverage_command() {
  return {
      .name = "coverage",
      .summary = "Show how deep exponents have been searched, and the gaps",
      .options = join({
          exponent_options(),
          form_options(),
          {
              {"--bits", "LO:HI", "Look for gaps in 2^LO <= q < 2^HI"},
              {"--gaps", "", "Only the exponents that have a gap"},
              {"--composite", "", "What --composite jobs have searched"},
              format_option(),
          },
          source_options(),
      }),
      .examples = {"bydiv coverage 66362159", "bydiv coverage 1e6:2e6 --bits 1:60 --gaps",
                   "bydiv coverage W1000003", "bydiv coverage fermat --n 30:40"},
      .run = run_coverage,
  };
}

}  // namespace bydiv
