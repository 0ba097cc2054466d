#include <spdlog/spdlog.h>

#include <random>

#include "cli/commands/commands.h"
#include "cli/options/device_options.h"
#include "cli/output/output.h"
#include "common/base/errors.h"
#include "common/base/time.h"
#include "common/math/primality.h"
#include "common/verifier.h"
#include "formats/text/table_reader.h"
#include "worker/self_test.h"

namespace bydiv {
namespace {

std::vector<Hit> read_factor_table(const std::string& path) {
  TableReader table(path, {{{"exponent", "p"}}, {{"factor", "divisor", "q"}}});
  std::vector<Hit> factors;
  while (table.next()) {
    const Hit hit{table.exponent(0), table.number(1)};
    if (!is_prime(hit.exponent)) {
      throw table.lines().error(fmt::format("exponent {} is composite", hit.exponent));
    }
    if (const Verdict verdict = check_factor(hit); verdict != Verdict::kValid) {
      throw table.lines().error(fmt::format("{} is no factor of M{}: it {}", hit.divisor,
                                            hit.exponent, describe(verdict)));
    }
    factors.push_back(hit);
  }
  if (factors.empty()) throw InputError(fmt::format("{} holds no factors", table.lines().name()));
  return factors;
}

// A quarter of the factors lie at the first k of their range and a quarter at the last.
size_t count_missed(SearchEngine& engine, Arithmetic arithmetic, const std::vector<Hit>& factors,
                    u64 seed) {
  // The longest ranges take a millisecond or two.
  const int length_bits = engine.device().kind == Device::Kind::kGpu ? 30 : 21;
  std::mt19937_64 random(seed);
  size_t missed = 0;
  for (const Hit& factor : factors) {
    const u64 shortest = u64{1} << (14 + random() % (length_bits - 14));
    const u64 length = shortest + random() % shortest;
    const u64 place = random() % 4;
    const u64 before = place == 0 ? 0 : place == 1 ? length - 1 : random() % length;
    if (finds_factor(engine, arithmetic, factor, before, length)) continue;
    ++missed;
    spdlog::error("{} arithmetic missed the factor {} of M{}, at place {} in a range of {} k",
                  arithmetic_name(arithmetic), factor.divisor, factor.exponent, before + 1, length);
  }
  return missed;
}

void run_selftest(const Arguments& arguments) {
  const u64 seed = arguments.number("--seed", 0, kMaxU64);
  std::vector<Hit> factors;
  if (arguments.given("--factors")) factors = read_factor_table(arguments.text("--factors"));
  const DeviceChoice choice = choose_devices(arguments);

  std::vector<std::vector<Cell>> rows;
  size_t all_missed = 0;
  size_t untested_gpus = choice.gpus.size();
  for (const auto& engine : open_engines(choice)) {
    if (engine->device().kind == Device::Kind::kGpu) --untested_gpus;
    for (const Arithmetic arithmetic : usable_arithmetics(*engine, choice.options.arithmetic)) {
      const auto start = std::chrono::steady_clock::now();
      const size_t missed = count_missed(*engine, arithmetic, factors, seed);
      // A table is run alone, so that it lists every miss of a faulty device.
      const size_t cases = factors.empty() ? run_self_test(*engine, arithmetic) : factors.size();
      const Seconds took = std::chrono::steady_clock::now() - start;
      rows.push_back({engine->device().name, engine->device().id, arithmetic_name(arithmetic),
                      cases, cases - missed, missed, took.count()});
      all_missed += missed;
    }
  }
  Output output(read_format(arguments));
  output.table("tests",
               {"device", "device_id", "arithmetic", "cases", "found", "missed", "seconds"});
  for (const std::vector<Cell>& row : rows) output.row(row);
  output.finish();
  if (all_missed > 0) throw DeviceError(fmt::format("known factors missed: {}", all_missed));
  if (untested_gpus > 0)
    throw DeviceError(fmt::format("GPUs that cannot be used: {}", untested_gpus));
}

}  // namespace

Command selftest_command() {
  return {
      .name = "selftest",
      .summary = "Check that each device finds known factors, with each arithmetic",
      .options = join({
          {{"--factors", "FILE", "A table of exponent,factor to run in place of the built-in test"},
           {"--seed", "N", "Places each factor of the table in its range", "1"}},
          device_options(),
          {format_option()},
      }),
      .examples = {"bydiv selftest", "bydiv selftest --factors known.csv --device gpu"},
      .run = run_selftest,
  };
}

}  // namespace bydiv
