#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/options/form_options.h"
#include "cli/options/work_options.h"
#include "cli/output/factor_table.h"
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
  request.set_list_errors(true);
  request.set_only_new(arguments.given("--new"));
  if (arguments.given("--bits")) {
    // Not read_bits(): imported factors pass 2^256.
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

// Throws InputError if the job searches another form than is wanted: its answer would look empty.
void require_form_of_job(const OperatorClient& client, u64 job,
                         const std::vector<Numbers>& wanted) {
  v1::WatchJobRequest request;
  request.set_job(job);
  const Form form = form_of(client.watch(request).job().spec().block()).family();
  if (std::ranges::none_of(wanted,
                           [&](const Numbers& some) { return some.form.family() == form; })) {
    throw InputError(
        fmt::format("job {} searches numbers of another form; give --form {}", job, form.word()));
  }
}

void run_results(const Arguments& arguments) {
  v1::ListFactorsRequest request = read_factor_filters(arguments);
  const Form form = read_form(arguments);
  std::vector<Numbers> wanted =
      read_numbers(arguments, form == Form::kMersenne ? Form::kComposite : form);
  if (wanted.empty()) wanted = all_numbers(form);
  // Fermat factors are stored by n, and their exponents here are m.
  std::optional<Block> fermat_numbers;
  if (form == Form::kFermat && names_exponents(arguments)) {
    fermat_numbers = {read_exponents(arguments, form).value(), {}, Form::kComposite};
  }
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);
  const OperatorClient client(source.connection());
  if (form != Form::kMersenne) client.require_newer_than_0_1("numbers of other forms");
  if (request.only_new()) client.require_newer_than_0_1("--new");
  if (request.has_job()) require_form_of_job(client, request.job(), wanted);

  Output output(read_format(arguments));
  FactorTable table(output, form, {"found_at", "worker", "job"}, "No factors.");
  size_t false_factors = 0;
  size_t true_factors = 0;
  const auto print = [&](const v1::ListFactorsResponse& page) {
    for (const std::string& error : page.errors()) spdlog::error("{}", error);
    false_factors += page.errors_size();
    true_factors += page.factors_size();
    for (const v1::Factor& factor : page.factors()) {
      if (fermat_numbers) {
        const u256 m =
            form.shown_exponent(parse_number(factor.factor(), "factor"), factor.exponent());
        if (!has_exponent(*fermat_numbers, static_cast<u64>(m))) continue;
      }
      table.add(from_proto(factor.form()), factor.exponent(), factor.factor(), factor.k(),
                static_cast<int>(factor.bits()),
                {utc_words(factor.found_at()), factor.worker(),
                 factor.has_job() ? Cell(factor.job()) : Cell()});
    }
  };
  for (const Numbers& numbers : wanted) {
    request.set_form(to_proto(numbers.form.family()));
    for_each_page_of(numbers.exponents, client, &ResultStub::ListFactors, request, print);
  }
  table.finish();
  // "No factors." would be untrue of a table whose rows were all left out.
  if (false_factors == 0 || true_factors > 0 || read_format(arguments) != Format::kText) {
    output.finish();
  }
  if (false_factors > 0) {
    throw std::runtime_error(fmt::format("false factors that were left out: {}", false_factors));
  }
}

}  // namespace

Command results_command() {
  return {
      .name = "results",
      .summary = "List known factors",
      .options = join({
          exponent_options(),
          form_options(),
          {
              {"--bits", "LO:HI", "Only factors with 2^LO <= q < 2^HI"},
              {"--job", "N", "Only this job's answer"},
              {"--worker", "NAME", "Only what this worker found; 'imported' for imports"},
              {"--new", "", "Leave out the factors that an import has held"},
              {"--since", "TIME", "Only those found since, such as 2026-01-02 (UTC) or 12h"},
              {"--until", "TIME", "Only those found before"},
              format_option(),
          },
          source_options(),
      }),
      .examples = {"bydiv results 66362159", "bydiv results 1e6:2e6 --bits 50:60 --format csv",
                   "bydiv results --form wagstaff", "bydiv results F12",
                   "bydiv results --since 7d --coordinator localhost:7467"},
      .run = run_results,
  };
}

}  // namespace bydiv
