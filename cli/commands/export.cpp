#include <spdlog/spdlog.h>

#include <cerrno>
#include <fstream>

#include "cli/commands/commands.h"
#include "cli/gimps/assignments.h"
#include "cli/gimps/result_records.h"
#include "cli/options/form_options.h"
#include "cli/options/work_options.h"
#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "common/base/errors.h"
#include "formats/gimps/result_text.h"
#include "formats/text/times.h"
#include "proto/bydiv/v1/export.grpc.pb.h"

namespace bydiv {
namespace {

// Prints result lines, and their proofs on request.
class Exporter {
 public:
  Exporter(const Arguments& arguments, const OperatorClient& client)
      : arguments_(arguments),
        client_(client),
        credit_(read_credit(arguments)),
        form_(read_form(arguments)),
        since_(arguments.given("--since")
                   ? to_unix_time(parse_time(arguments.text("--since"), "--since"))
                   : 0) {
    if (form_ != Form::kMersenne) client.require_newer_than_0_1("numbers of other forms");
    if (!arguments.given("--proofs")) return;
    client.require_newer_than_0_1("proofs");
    proof_file_.open(arguments.text("--proofs"), std::ios::app);
    if (!proof_file_) throw InputError(proof_file_error());
    proofs_.emplace(client, [this](const std::string& line) { proof_file_ << line << '\n'; });
  }

  void print_work_lines() {
    v1::ListAssignmentsRequest request;
    request.set_form(to_proto(form_));
    for_each_page(client_, &ResultStub::ListAssignments, request,
                  [&](const v1::ListAssignmentsResponse& page) {
                    for (const v1::AssignmentStatus& status : page.assignments()) {
                      const ResultLine result = result_of(status, credit_);
                      if (print(result, status.job().finished_at())) {
                        printed_.push_back(result.assignment.block());
                      }
                    }
                    flush_output(stdout);
                  });
    if (!printed_.empty()) return;
    spdlog::warn(
        "nothing to export: only finished lines of a --worktodo file have results; --searched "
        "gives those of other work");
  }

  void print_searched() {
    client_.require_newer_than_0_1("--searched");
    const Numbers numbers = names_exponents(arguments_) ? read_campaign_numbers(arguments_)
                                                        : Numbers{form_, {form_.exponent_limits()}};
    if (form_ != Form::kMersenne && form_ != Form::kWagstaff) {
      throw InputError("--searched is for Mersenne and Wagstaff numbers; see 'bydiv results'");
    }
    v1::ListSearchedRequest request;
    request.set_form(to_proto(form_));
    for_each_page_of(numbers.exponents, client_, &v1::ExportService::Stub::ListSearched, request,
                     [&](const v1::ListSearchedResponse& page) {
                       for (const v1::SearchedResult& found : page.results()) print_searched(found);
                       flush_output(stdout);
                     });
    if (printed_.empty()) spdlog::warn("nothing to export among these exponents");
  }

  // Returns blocks that hold all that has been printed.
  std::vector<Block> finish() {
    if (proofs_) {
      proofs_->finish();
      if (!proof_file_.flush()) throw std::runtime_error(proof_file_error());
    }
    return std::move(printed_);
  }

 private:
  void print_searched(const v1::SearchedResult& found) {
    Assignment work{.exponent = found.exponent(),
                    .bit_lo = static_cast<int>(found.bit_lo()),
                    .bit_hi = static_cast<int>(found.bit_hi()),
                    .form = form_};
    if (arguments_.given("--new")) {
      for (const v1::Uint128& factor : found.imported_factors()) {
        work.known_factors.push_back(to_decimal(from_proto(factor)));
      }
    }
    // Without a whole level or a new factor, there is nothing to say.
    const bool has_news = std::cmp_greater(found.factors_size(), work.known_factors.size());
    if (!has_news && (!found.range_complete() || arguments_.given("--factors-only"))) return;
    std::vector<u256> factors;
    for (const v1::Uint128& factor : found.factors()) factors.push_back(from_proto(factor));
    if (!print(make_result(work, factors, found.range_complete(),
                           from_unix_time(found.finished_at()), credit_),
               found.finished_at())) {
      return;
    }
    // There may be millions of lines, so the record is one block around them all.
    const Block block = work.block();
    if (printed_.empty()) printed_.push_back(block);
    printed_[0].exponents.span.last = work.exponent;
    Interval<u256>& span = printed_[0].range.span;
    span = {std::min(span.first, block.range.span.first),
            std::max(span.last, block.range.span.last)};
  }

  // False if an option leaves the result out.
  bool print(const ResultLine& result, double finished_at) {
    if (finished_at < since_) return false;
    if (result.factors.empty() && arguments_.given("--factors-only")) return false;
    if (has_json_result(result.assignment)) {
      std::puts(format_result(result).c_str());
    } else {
      for (const std::string& line : format_result_text(result)) std::puts(line.c_str());
    }
    if (proofs_) proofs_->add(result);
    return true;
  }

  [[nodiscard]] std::string proof_file_error() const {
    return fmt::format("cannot write {}: {}", arguments_.text("--proofs"),
                       std::generic_category().message(errno));
  }

  const Arguments& arguments_;
  const OperatorClient& client_;
  const Credit credit_;
  const Form form_;
  const double since_;
  std::ofstream proof_file_;
  std::optional<ProofCollector> proofs_;
  std::vector<Block> printed_;
};

std::vector<Block> print_results(const Arguments& arguments) {
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);
  const OperatorClient client(source.connection());
  Exporter exporter(arguments, client);
  arguments.given("--searched") ? exporter.print_searched() : exporter.print_work_lines();
  return exporter.finish();
}

void run_export(const Arguments& arguments) {
  for (const char* option : {"EXPONENTS", "--exponents-file", "--n", "--new"}) {
    if (arguments.given(option) && !arguments.given("--searched")) {
      throw InputError(fmt::format("{} needs --searched", option));
    }
  }
  const std::vector<Block> printed = print_results(arguments);
  if (printed.empty()) return;
  // A failure to record the export is only logged: the lines are printed already, and an export
  // needs no right to write.
  try {
    const Endpoint target(read_source(arguments), Endpoint::Access::kChange);
    record_written(OperatorClient(target.connection()), printed, "export");
  } catch (const std::exception& error) {
    spdlog::info("this export is not on record, so no alarm can name it later: {}", error.what());
  }
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Print the result lines of finished work, for GIMPS",
      .options = join({
          {{"--searched", "", "The work that had no work line, such as a sweep or a campaign"}},
          exponent_options(),
          form_options(),
          {
              {.name = "--format",
               .help = "The lines of results.json.txt",
               .fallback = "primenet",
               .choices = {"primenet"}},
              {"--since", "TIME", "Only work finished since, such as 2026-01-02 (UTC) or 12h"},
              {"--factors-only", "", "Leave out the results without a factor"},
              {"--new", "", "With --searched, do not report the factors that an import has held"},
              {"--proofs", "FILE", "Also append proofs of the results, for `bydiv verify FILE`"},
          },
          credit_options(),
          source_options(),
      }),
      .examples = {"bydiv export --format primenet --user NAME > results.json.txt",
                   "bydiv export --searched 4e9:4.1e9 --new --proofs proofs.txt > results.json.txt",
                   "bydiv export --since 7d --coordinator localhost:7467"},
      .run = run_export,
  };
}

}  // namespace bydiv
