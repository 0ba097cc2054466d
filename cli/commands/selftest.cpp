#include <spdlog/spdlog.h>

#include <array>
#include <functional>
#include <random>

#include "cli/commands/commands.h"
#include "cli/options/device_options.h"
#include "cli/output/output.h"
#include "common/base/errors.h"
#include "common/base/time.h"
#include "common/lattice_cost.h"
#include "common/math/big.h"
#include "common/math/primality.h"
#include "common/verifier.h"
#include "formats/text/number_names.h"
#include "formats/text/table_reader.h"
#include "formats/text/text.h"
#include "worker/self_test.h"

namespace bydiv {
namespace {

enum FactorColumn { kIndexColumn, kFactorColumn, kFormColumn };

// A row names its number by p or, for a Fermat number, by m.
KnownFactor read_known_factor(const TableReader& table) {
  const auto form =
      table.has(kFormColumn) ? form_of_word(table.text(kFormColumn)) : Form::kMersenne;
  if (!form) {
    throw table.lines().error(
        fmt::format("form '{}' is not mersenne, wagstaff, double-mersenne or fermat",
                    excerpt(table.text(kFormColumn))));
  }
  const u64 index = table.exponent(kIndexColumn, *form);
  KnownFactor factor{{index, table.number(kFactorColumn)}, *form};
  auto& [exponent, q] = factor.hit;
  const std::string number = *form == Form::kFermat ? fmt::format("F{}", index) : form->name(index);
  if (*form == Form::kFermat) {
    exponent = std::max<u64>(mpz_scan1(to_big(q).get_mpz_t(), 1), 1) % kMaxDivisorBits;
  } else if (!is_prime(index)) {
    throw table.lines().error(fmt::format("exponent {} is composite", index));
  } else if (*form == Form::kDoubleMersenne &&
             std::ranges::count(kDoubleMersenneIndices, index) > 0) {
    const Number searched = double_mersenne_number(index);
    factor.form = searched.form;
    exponent = searched.exponent;
  }
  Verdict verdict = check_factor(factor.hit, factor.form);
  if (verdict == Verdict::kValid && *form == Form::kFermat &&
      form->number_of(q, exponent) != number) {
    verdict = Verdict::kDoesNotDivide;
  }
  if (verdict != Verdict::kValid) {
    throw table.lines().error(
        fmt::format("{} is no factor of {}: it {}", q, number, describe(verdict, *form)));
  }
  return factor;
}

std::vector<KnownFactor> read_factor_table(const std::string& path) {
  TableReader table(
      path, {{{"exponent", "p", "index"}}, {{"factor", "divisor", "q"}}, {{"form"}, false}});
  std::vector<KnownFactor> factors;
  while (table.next()) factors.push_back(read_known_factor(table));
  if (factors.empty()) throw InputError(fmt::format("{} holds no factors", table.lines().name()));
  return factors;
}

// Each factor must be found as the first, the last and an inner k of a range. One of the three
// ranges, chosen at random, is long enough for a deep sieve.
size_t count_missed(SearchEngine& engine, Arithmetic arithmetic,
                    const std::vector<KnownFactor>& factors, u64 seed) {
  constexpr int kShortBits = 10;
  std::mt19937_64 random(seed);
  size_t missed = 0;
  for (const KnownFactor& factor : factors) {
    // The longest ranges take a few milliseconds. Wide ladders are some ten times slower.
    const int length_bits = (engine.device().kind == Device::Kind::kGpu ? 30 : 21) -
                            (bit_length(factor.hit.divisor) > 128 ? 3 : 0);
    const u64 long_place = random() % 3;
    for (u64 place = 0; place < 3; ++place) {
      const u64 shortest =
          u64{1} << (place == long_place ? 14 + random() % (length_bits - 14) : kShortBits);
      const u64 length = shortest + random() % shortest;
      const u64 before = place == 0 ? 0 : place == 1 ? length - 1 : 1 + random() % (length - 2);
      if (finds_factor(engine, arithmetic, factor, before, length)) continue;
      ++missed;
      spdlog::error("{} arithmetic missed {}, at place {} in a range of {} k",
                    arithmetic_name(arithmetic), factor.words(), before + 1, length);
      break;
    }
  }
  return missed;
}

// Each factor must be found in a ring of its own class, at random on the ring's inner edge, on its
// outer edge or between them. The ring has up to about 2^16 points.
size_t count_missed_by_lattice(SearchEngine& engine, Arithmetic arithmetic,
                               const std::vector<KnownFactor>& factors, u64 seed) {
  std::mt19937_64 random(seed);
  size_t missed = 0;
  for (const KnownFactor& factor : factors) {
    const bool has_ring = strand_of(factor.hit) != Strand::kLinear &&
                          bit_length(factor.hit.divisor) <= kEnumeratedBits;
    // A class has one point for about every 10p values of k.
    const u256 length = u256{has_ring ? factor.hit.exponent : 2} << static_cast<int>(random() % 20);
    const u256 before =
        std::array<u256, 3>{0, length - 1, length / (2 + random() % 7)}.at(random() % 3);
    if (finds_factor_in_class(engine, arithmetic, factor, before, length)) continue;
    ++missed;
    spdlog::error("{} arithmetic missed {} by the lattice, at place {} in a range of {} k",
                  arithmetic_name(arithmetic), factor.words(), before + 1, length);
  }
  return missed;
}

void keep_those_of_lattice(std::vector<KnownFactor>& factors) {
  const size_t others = std::erase_if(factors, std::not_fn(suits_lattice));
  constexpr std::string_view kLimits = "Mersenne and Wagstaff factors below 2^128";
  if (factors.empty()) throw InputError(fmt::format("the table holds no {}", kLimits));
  if (others > 0) spdlog::warn("rows left out, as the lattice takes only {}: {}", kLimits, others);
}

void run_selftest(const Arguments& arguments) {
  const u64 seed = arguments.number("--seed", 0, kMaxU64);
  std::vector<KnownFactor> factors;
  if (arguments.given("--factors")) factors = read_factor_table(arguments.text("--factors"));
  const bool by_lattice = arguments.text("--method") == "lattice";
  if (by_lattice && !factors.empty()) keep_those_of_lattice(factors);
  const auto count = by_lattice ? count_missed_by_lattice : count_missed;
  const DeviceChoice choice = choose_devices(arguments);

  std::vector<std::vector<Cell>> rows;
  size_t all_missed = 0;
  size_t untested_gpus = choice.gpus.size();
  for (const auto& engine : open_engines(choice)) {
    if (engine->device().kind == Device::Kind::kGpu) --untested_gpus;
    for (const Arithmetic arithmetic : usable_arithmetics(*engine, choice.options.arithmetic)) {
      const auto start = std::chrono::steady_clock::now();
      const size_t missed = count(*engine, arithmetic, factors, seed);
      // With a table of factors, the built-in test is left out. It would throw at the first miss,
      // and the table is meant to list them all.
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
          {{"--factors", "FILE",
            "A table of exponent,factor, and perhaps form, to run in place of the built-in test"},
           {.name = "--method",
            .help = "How to search for the factors of the table",
            .fallback = "ladder",
            .choices = {"ladder", "lattice"}},
           {"--seed", "N", "Places each factor of the table in its range", "1"}},
          device_options(),
          {format_option()},
      }),
      .examples = {"bydiv selftest", "bydiv selftest --factors known.csv --device gpu"},
      .run = run_selftest,
  };
}

}  // namespace bydiv
