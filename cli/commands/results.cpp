#include "cli/commands/commands.h"
#include "cli/options/work_options.h"
#include "cli/output/output.h"
#include "cli/output/quantities.h"
#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "formats/text/times.h"

namespace bydiv {
namespace {

v1::ListFactorsRequest read_factor_filters(const Arguments& arguments) {
  v1::ListFactorsRequest request;
  if (arguments.given("--bits")) {
    // Not read_bits(): imported factors pass 2^128.
    const auto [low, high] = parse_interval(arguments.text("--bits"), "--bits", u256::ones(32));
    if (low == high) throw InputError("the --bits range is empty: it means 2^LO <= q < 2^HI");
    request.set_bits_low(static_cast<u32>(low));
    request.set_bits_high(static_cast<u32>(high));
  }
  if (arguments.given("--job")) request.set_job(arguments.number("--job", 1, kMaxU64));
  if (arguments.given("--worker")) request.set_worker(arguments.text("--worker"));
  const auto time = [&](const char* name) {
    return to_unix_time(parse_time(arguments.text(name), name));
  };
  if (arguments.given("--since")) request.set_since(time("--since"));
  if (arguments.given("--until")) request.set_until(time("--until"));
  if (request.has_since() && request.has_until() && request.since() > request.until()) {
    throw InputError("the times are reversed: --since is later than --until");
  }
  return request;
}

Cell decimal_cell(const std::string& digits) {
  Cell cell(digits);
  cell.kind = digits.empty() ? Cell::Kind::kNull : Cell::Kind::kWide;
  return cell;
}

void run_results(const Arguments& arguments) {
  v1::ListFactorsRequest request = read_factor_filters(arguments);
  const Exponents exponents =
      read_exponents(arguments, Form::kComposite).value_or(Exponents{{2, kMaxU64}});
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);

  Output output(read_format(arguments));
  output.table("factors", {"exponent", "factor", "k", "bits", "found_at", "worker", "job"},
               "No factors.");
  for_each_page_of(
      exponents, OperatorClient(source.connection()), &ResultStub::ListFactors, request,
      [&](const v1::ListFactorsResponse& page) {
        for (const v1::Factor& factor : page.factors()) {
          output.row({Cell::wide(factor.exponent()), decimal_cell(factor.factor()),
                      decimal_cell(factor.k()), factor.bits(), utc_words(factor.found_at()),
                      factor.worker(), factor.has_job() ? Cell(factor.job()) : Cell()});
        }
      });
  output.finish();
}

}  // namespace

Command results_command() {
  return {
      .name = "results",
      .summary = "List known factors",
      .options = join({
          exponent_options(),
          {
              {"--bits", "LO:HI", "Only factors with 2^LO <= q < 2^HI"},
              {"--job", "N", "Only this job's answer"},
              {"--worker", "NAME", "Only what this worker found; 'imported' for imports"},
              {"--since", "TIME", "Only those found since, such as 2026-01-02 (UTC) or 12h"},
              {"--until", "TIME", "Only those found before"},
              format_option(),
          },
          source_options(),
      }),
      .examples = {"bydiv results 66362159", "bydiv results 1e6:2e6 --bits 50:60 --format csv",
                   "bydiv results --since 7d --coordinator localhost:7467"},
      .run = run_results,
  };
}

}  // namespace bydiv
