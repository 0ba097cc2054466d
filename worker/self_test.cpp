#include "worker/self_test.h"

#include <fmt/format.h>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "common/verifier.h"
#include "kernels/arithmetic/real.h"

namespace bydiv {
namespace {

struct KnownFactor {
  u64 exponent;
  std::string_view divisor;
};

// The wide exponents were found by trying random primes p with a small k.
constexpr KnownFactor kKnownFactors[] = {
    {11, "23"},                                        // 5 bits, and a sieving prime
    {151787821, "3339332063"},                         // 32
    {86000063, "61920045361"},                         // 36
    {1263625372417, "856738002498727"},                // 50
    {3861881969873, "2093140027671167"},               // 51
    {66362159, "124246422648815633"},                  // 57
    {6180029491833961, "16006276383849958991"},        // 64
    {16820279915596397, "34717057745790963409"},       // 65
    {51332417, "297892586972172587537"},               // 69; other programs have missed this one
    {50896831, "705640111241611518359"},               // 70; and this one, on some devices
    {2318467267722031589, "46981420713119248119497"},  // 76
    {109, "870035986098720987332873"},                 // 80
    {193, "14732265321145317331353282383"},            // 94
    {139, "123876132205208335762278423601"},           // 97
    {131, "10350794431055162386718619237468234569"},   // 123
};

// Wide factors of long exponents are too rare to list, so at these widths the engine's witnesses
// are compared with the host's. The last k below 2^bits are where a ladder has the least headroom.
struct WitnessProbe {
  u64 exponent;
  int bits;
};

constexpr WitnessProbe kWitnessProbes[] = {
    {140000041, 50},
    {140000041, 64},
    {140000041, 76},
    {332200007, 81},
    {332200007, 92},
    {4294967291, 96},
    {18446744073709551557U, 128},
};

std::vector<Task> compared_tasks() {
  constexpr u256 kProbedK = 400;
  constexpr int kProbeWitnessBits = 1;
  std::vector<Task> tasks;
  for (const auto [p, bits] : kWitnessProbes) {
    const u256 last = Form().last_k(all_ones(bits), p);
    tasks.push_back({{Exponents::one(p), {Range::Axis::kK, {last - kProbedK, last}}},
                     Method::kLadder,
                     kProbeWitnessBits});
  }
  const Block sweep{{{1000, 1300}}, Range::bits(1, 17)};
  tasks.push_back({sweep, Method::kLadder, kProbeWitnessBits});
  tasks.push_back({sweep, Method::kStepper, kProbeWitnessBits});
  tasks.push_back(
      {{{{250, 270}}, Range::bits(1, 9), Form::kComposite}, Method::kStepper, kProbeWitnessBits});
  return tasks;
}

std::vector<u256> prime_candidates(const Block& block, u64 p) {
  std::vector<u256> candidates;
  if (!block.form.has_k()) {
    for (u256 q = block.range.span.first; q <= block.range.span.last; ++q) candidates.push_back(q);
  } else if (const auto span = k_interval(block.range, p, block.form)) {
    for (u256 k = span->first; k <= span->last; ++k) candidates.push_back(block.form.divisor(k, p));
  }
  std::erase_if(candidates, [](u256 q) { return !is_prime(q); });
  return candidates;
}

Findings search_on_host(const Task& task) {
  Findings findings;
  for (const u64 p : list_exponents(task.block)) {
    for (const u256 q : prime_candidates(task.block, p)) {
      if (check_factor({p, q}) == Verdict::kValid) findings.factors.push_back({p, q});
      if (check_witness(task.block, {p, q}, task.witness_bits) == Verdict::kValid) {
        findings.witnesses.push_back({p, q});
      }
    }
  }
  return findings;
}

struct ComparedCase {
  Task task;
  Findings answer;
};

const std::vector<ComparedCase>& compared_cases() {
  static const std::vector<ComparedCase> cases = [] {
    std::vector<ComparedCase> all;
    for (const Task& task : compared_tasks()) all.push_back({task, search_on_host(task)});
    return all;
  }();
  return cases;
}

DeviceError self_test_failure(const SearchEngine& engine, Arithmetic arithmetic,
                              std::string_view what) {
  return DeviceError(fmt::format("{} failed its self-test: with {} arithmetic it {}",
                                 engine.device().name, arithmetic_name(arithmetic), what));
}

void check_reciprocals(const SearchEngine& engine, Arithmetic arithmetic,
                       const ReciprocalErrors& errors) {
  const auto check = [&](std::string_view type, double error, double allowed) {
    if (error <= allowed) return;
    throw self_test_failure(
        engine, arithmetic,
        fmt::format("could miss factors: its {} reciprocal is off by 2^{:.2f}, and 2^{:.0f} is the "
                    "most that the arithmetic allows",
                    type, std::log2(error), std::log2(allowed)));
  };
  check("FP32", errors.of_float, kFloatReciprocalError);  // the sieve always uses it
  if (arithmetic != Arithmetic::kInteger) check("FP64", errors.of_double, kRoughReciprocalError);
}

}  // namespace

std::string_view arithmetic_name(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::kFp64      ? "fp64"
         : arithmetic == Arithmetic::kInteger ? "integer"
                                              : "auto";
}

std::vector<Arithmetic> usable_arithmetics(const SearchEngine& engine, Arithmetic chosen) {
  if (chosen != Arithmetic::kAuto) return {chosen};
  if (engine.arithmetic() == Arithmetic::kFp64) return {Arithmetic::kFp64, Arithmetic::kInteger};
  return {Arithmetic::kInteger, Arithmetic::kFp64};
}

bool finds_factor(SearchEngine& engine, Arithmetic arithmetic, const Hit& factor, u64 before,
                  u64 length) {
  const u256 k = Form().last_k(factor.divisor, factor.exponent);
  const Interval<u256> span{
      k - std::min<u256>(before, k - 1),
      std::min(k + (length - 1 - before), Form().last_k(kMaxU128, factor.exponent))};
  const Task task{{Exponents::one(factor.exponent), {Range::Axis::kK, span}}};
  const std::vector<Hit> found = engine.search(task, arithmetic).factors;
  for (const Hit& hit : found) {
    const Verdict verdict = check_factor(task.block, hit);
    if (verdict != Verdict::kValid) {
      throw self_test_failure(engine, arithmetic,
                              fmt::format("reported {} for M{}, which {}", hit.divisor,
                                          hit.exponent, describe(verdict)));
    }
  }
  return std::ranges::find(found, factor) != found.end();
}

int run_self_test(SearchEngine& engine, Arithmetic arithmetic, const ReciprocalSweep& sweep) {
  check_reciprocals(engine, arithmetic, sweep(engine.device()));
  // Some tens of microseconds of either device's work.
  const u64 length = engine.device().kind == Device::Kind::kGpu ? 1 << 24 : 1 << 14;
  int cases = 0;
  for (const auto& [exponent, divisor] : kKnownFactors) {
    const u64 before = (length - 1) * (cases++ % 3) / 2;  // first, in the middle, last
    if (!finds_factor(engine, arithmetic, {exponent, parse_number(divisor, "factor")}, before,
                      length)) {
      throw self_test_failure(engine, arithmetic,
                              fmt::format("missed the factor {} of M{}", divisor, exponent));
    }
  }
  for (const auto& [task, answer] : compared_cases()) {
    ++cases;
    if (engine.search(task, arithmetic) != answer) {
      throw self_test_failure(
          engine, arithmetic,
          fmt::format("disagreed with the host on the {}'s {}-bit divisors of M{}",
                      task.method == Method::kLadder ? "ladder" : "stepper",
                      bit_length(divisor_hull(task.block).last), task.block.exponents.span.first));
    }
  }
  return cases;
}

}  // namespace bydiv
