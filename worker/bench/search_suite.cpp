#include <fmt/core.h>

#include <cmath>

#include "common/cost.h"
#include "worker/bench/peaks.h"
#include "worker/bench/references/search_check.h"

namespace bydiv::bench {
namespace {

struct SearchWorkload {
  const char* name;
  Block block;
  Method method = Method::kLadder;

  [[nodiscard]] bool is_sweep() const {
    return method == Method::kLadder && block.exponents.span.first != block.exponents.span.last;
  }
};

std::vector<SearchWorkload> search_workloads() {
  const auto primes_from = [](u64 first) { return Exponents{{first, first + 100'000'000}}; };
  return {
      {"level-76", {Exponents::one(140'000'041), Range::bits(75, 76)}},
      {"level-78", {Exponents::one(140'000'041), Range::bits(77, 78)}},
      {"level-81", {Exponents::one(332'200'007), Range::bits(80, 81)}},
      {"sweep-140m", {primes_from(140'000'041), Range::bits(1, 64)}},
      {"sweep-3g", {primes_from(3'000'000'019), Range::bits(1, 64)}},
      {"sweep-3g-70", {primes_from(3'000'000'019), Range::bits(64, 70)}},
      {"sweep-tiny", {primes_from(4'000'000'007), Range::bits(1, 48)}},
      {"wagstaff-76", {Exponents::one(140'000'041), Range::bits(75, 76), Form::kWagstaff}},
      {"wide-160", {Exponents::one(127), Range::bits(159, 171), Form::kDoubleMersenne}},
      {"wide-224", {Exponents::one(127), Range::bits(223, 224), Form::kDoubleMersenne}},
      {"stepper", {{{1000, 20'000}}, Range::bits(31, 32), Form::kComposite}, Method::kStepper},
  };
}

// On the low side.
double prime_candidates(const Block& block) {
  const double log_q = std::log(static_cast<double>(divisor_hull(block).last));
  return k_count(block) / (!block.form.has_k() ? 1 : log_q);
}

// The start of the workload, about `seconds` long, with a witness level that gives 128 to 256.
Task slice_of(const SearchWorkload& workload, SearchEngine& engine, double seconds) {
  Task task{workload.block, workload.method};
  const auto cut_along = [&](Cut cut, u256 shortest) {
    const u256 first = extent(task.block, cut).first;
    // What even the shortest piece costs, such as setting up its exponents, comes on top.
    const double fixed =
        cut == Cut::kRange ? cost(piece(task.block, cut, {first, first}), task.method) : 0;
    const Budget budget{.cost = engine.speed(engine.arithmetic()) * seconds + fixed};
    const u256 last = std::max(prefix_last(task, cut, budget), first + shortest - 1);
    task.block = piece(task.block, cut, {first, last});
  };
  if (workload.is_sweep()) cut_along(Cut::kExponents, 1);
  // A shorter range of divisors may hold no prime.
  if (!workload.is_sweep() || task.block.exponents.span.size() < 100) cut_along(Cut::kRange, 200);

  task.witness_bits = std::max(0, std::ilogb(prime_candidates(task.block) / 128));
  return task;
}

// A corner must equal a brute-force search. In the whole slice every hit must be true, and the two
// arithmetics must agree.
std::vector<Contender> verified_arithmetics(const Suite& suite, SearchEngine& engine,
                                            const Task& task) {
  const Task corner = corner_of(task);
  const Findings in_corner = search_by_brute_force(corner);
  std::optional<Findings> agreed;
  std::vector<Contender> contenders;
  for (const Arithmetic arithmetic : {Arithmetic::kFp64, Arithmetic::kInteger}) {
    const char* variant = arithmetic == Arithmetic::kFp64 ? "fp64" : "integer";
    if (engine.search(corner, arithmetic) != in_corner) {
      suite.fail(variant, "it differs from a search by brute force");
    }
    const Findings findings = engine.search(task, arithmetic);
    if (!agreed) {
      if (const auto complaint = find_false_hit(task, findings)) suite.fail(variant, *complaint);
      // Chance alone does not take the count that far down.
      if (task.witness_bits > 0 && findings.witnesses.size() < 16) {
        suite.fail(variant, "it reports too few witnesses");
      }
      agreed = findings;
    }
    if (findings != *agreed) suite.fail(variant, "the two arithmetics disagree");
    contenders.push_back({variant, [&engine, task, arithmetic] {
                            return wall_seconds([&] { (void)engine.search(task, arithmetic); });
                          }});
  }
  return contenders;
}

// By the wall clock: the host's part of a search counts too.
void time_search(Suite& suite, SearchEngine& engine, const SearchWorkload& workload,
                 const Peaks& peaks) {
  suite.begin(workload.name);
  const Task task = slice_of(workload, engine, suite.quick() ? 0.004 : 0.1);
  const std::vector<Contender> contenders = verified_arithmetics(suite, engine, task);
  const double covered = k_count(task.block);
  const std::vector<Timing> timings =
      suite.measure(contenders, {1e-9 * covered, !task.block.form.has_k() ? "G pairs/s" : "G k/s"},
                    suite.quick() ? 3 : 7);

  for (size_t i = 0; i < contenders.size(); ++i) {
    const std::string& variant = contenders[i].variant;
    const double seconds = timings[i].median;
    if (workload.is_sweep()) {
      const Interval<u256> ks =
          *k_interval(workload.block.range, task.block.exponents.span.first, task.block.form);
      suite.record(variant, "per_exponent", 1e3 * seconds * ks.size() / covered, "ms");
    } else if (task.block.form.has_k()) {
      suite.record(variant, "credit", ghz_days(task.block) * 86'400 / seconds, "GHz-d/day");
    }
    if (suite.on_gpu()) {
      // Past the last FP64 band, both arithmetics use integers.
      const bool in_fp64 = variant == "fp64" && bit_length(divisor_hull(task.block).last) <= 92;
      const double peak = in_fp64 ? peaks.fp64 : peaks.wide_integer;
      const double before = engine.ladder_operations();
      contenders[i].run();
      const double operations = engine.ladder_operations() - before;
      if (operations > 0)
        suite.record(variant, "share_of_peak", 100 * operations / seconds / peak, "%");
    }
  }
  suite.name_winner(contenders, timings);
}

}  // namespace

void run_search_suite(Suite& suite) {
  // The host's kernels are scalar, so they do not reach its peak.
  const Peaks peaks = suite.on_gpu() ? measure_peaks(suite) : Peaks{};
  for (const SearchWorkload& workload : search_workloads()) {
    time_search(suite, suite.engine(), workload, peaks);
  }
  if (!suite.on_gpu()) {
    const Range range{Range::Axis::kK, {202'000'000'000'000, 202'008'000'000'000}};
    time_search(suite, *make_cpu_engine({.threads = 1}),
                {"cpu-76", {Exponents::one(140'000'041), range}}, peaks);
  }
}

}  // namespace bydiv::bench
