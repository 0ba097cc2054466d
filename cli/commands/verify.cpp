#include "coordinator/trust/verify.h"

#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/gimps/proof_file.h"
#include "cli/options/device_options.h"
#include "cli/options/source_options.h"
#include "cli/output/output.h"
#include "worker/self_test.h"

namespace bydiv {
namespace {

// Only a device that passes its self-test may judge a database.
std::unique_ptr<SearchEngine> open_sampling_engine(const Arguments& arguments) {
  std::unique_ptr<SearchEngine> engine = std::move(open_engines(choose_devices(arguments)).front());
  run_self_test(*engine, engine->arithmetic());
  return engine;
}

void search_samples(SearchEngine& engine, VerifyReport& report) {
  for (const Sample& sample : report.samples) {
    const Findings found = engine.search(sample.task, engine.arithmetic());
    if (found == sample.recorded) continue;
    ++report.problem_count;
    report.problems.push_back(fmt::format(
        "{}: a new search finds {} factors and {} witnesses, which are not the {} and {} on record",
        sample.description, found.factors.size(), found.witnesses.size(),
        sample.recorded.factors.size(), sample.recorded.witnesses.size()));
  }
}

void run_verify(const Arguments& arguments) {
  if (arguments.given("FILE")) {
    for (const char* option : {"--db", "--sample", "--slices"}) {
      if (arguments.on_command_line(option)) arguments.at_most_one({"FILE", option});
    }
    return verify_proof_file(arguments.text("FILE"), read_format(arguments));
  }
  constexpr double kSampleSeconds = 0.25;
  const std::filesystem::path database = read_database_path(arguments);
  VerifyOptions options;
  std::unique_ptr<SearchEngine> engine;
  if (arguments.given("--sample") || arguments.given("--slices")) {
    options.samples = arguments.number("--slices", 1, 100'000);
    engine = open_sampling_engine(arguments);
    options.sample_cost = engine->speed(engine->arithmetic()) * kSampleSeconds;
  }
  VerifyReport report = verify_database(database, options);
  if (engine) search_samples(*engine, report);

  for (const std::string& problem : report.problems) spdlog::error("{}", problem);
  print_record(read_format(arguments), {{"factors", report.factors},
                                        {"units", report.units},
                                        {"witnesses", report.witnesses},
                                        {"searched_ranges", report.searched_ranges},
                                        {"imported_ranges", report.imported_ranges},
                                        {"slices_searched_again", report.samples.size()},
                                        {"problems", report.problem_count}});
  if (report.problem_count > 0) {
    throw std::runtime_error(fmt::format("{} failed verification", database.string()));
  }
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .summary = "Recheck a database, or a file of proofs; no GPU is needed",
      .options = join({
          {{"FILE", "",
            "Proofs from `gimps --proofs` or `export --proofs`, in place of a database"},
           database_option(),
           {"--sample", "", "Also search random slices again, a quarter of a second each"},
           {"--slices", "N", "How many slices --sample takes", "20"}},
          device_options(),
          {format_option()},
      }),
      .examples = {"bydiv verify --db fleet.db", "bydiv verify results.proofs.txt",
                   "bydiv verify --db fleet.db --sample --slices 200"},
      .run = run_verify,
  };
}

}  // namespace bydiv
