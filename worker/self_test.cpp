#include "worker/self_test.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>
#include <span>

#include "common/base/errors.h"
#include "common/base/threads.h"
#include "common/lattice_cost.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "common/verifier.h"
#include "kernels/arithmetic/bands.h"

namespace bydiv {
namespace {

struct ListedFactor {
  u64 exponent;
  std::string_view divisor;
  Form form = {};
};

// The wide exponents were found by trying random primes p with a small k.
constexpr ListedFactor kKnownFactors[] = {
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
    {199, "4884164093883941177660049098586324302977543600799"},  // 162
    {29, "59", Form::kWagstaff},
    {257, "4000659204579114753312310878847043394855313", Form::kWagstaff},  // 142
    {7, "641", Form::kFermat},
    {33, "46931635677864055013377", Form::kFermat},   // 76; of F31
    {75, "188894659314785808547841", Form::kFermat},  // 78; of F73
    {209, "2468256835981809063232453773836025757474103798450369795022913537",
     Form::kFermat},  // 211
};

// Factors of most widths and forms are too rare to list, so there the engine's witnesses are
// compared with the host's. The last k below 2^bits are where a ladder has the least headroom.
struct WitnessProbe {
  u64 exponent;
  Form form;
};

constexpr WitnessProbe kWitnessProbes[] = {
    {140000041, Form::kMersenne}, {18446744073709551557U, Form::kMersenne},
    {332200007, Form::kWagstaff}, {89, Form::kDoubleMersenne},
    {33, Form::kFermat},          {70, Form::kFermat},
};

// The widest divisors of each ladder.
std::set<int> ladder_widths() {
  std::map<LadderKind, int> widest;
  for (const auto bands : {std::span<const Band>(kFp64Bands), {kIntegerBands}}) {
    for (const Band& band : bands) widest[band.kind] = band.high_bits;
  }
  std::set<int> widths;
  for (const auto& [kind, bits] : widest) widths.insert(bits);
  for (const Band& band : kWideBands) widths.insert(band.high_bits);
  return widths;
}

std::vector<Task> compared_tasks() {
  constexpr int kProbeWitnessBits = 1;
  std::vector<Task> tasks;
  for (const int bits : ladder_widths()) {
    const int probed_k = 10 * bits;  // they hold about 14 primes
    for (const auto [exponent, form] : kWitnessProbes) {
      const u256 last = form.last_k(u256::ones(bits), exponent);
      if (last <= probed_k) continue;
      tasks.push_back({{Exponents::one(exponent), {Range::Axis::kK, {last - probed_k, last}}, form},
                       Method::kLadder,
                       kProbeWitnessBits});
    }
  }
  for (const Form form : {Form::kMersenne, Form::kWagstaff}) {
    tasks.push_back({whole_pass({Exponents::one(37), Range::bits(15, 17), form}), Method::kLattice,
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
  std::erase_if(candidates,
                [&](const u256& q) { return !block.form.allows_mod_8(q) || !is_prime(q); });
  return candidates;
}

Findings search_on_host(const Task& task) {
  Findings findings;
  for (const u64 p : list_exponents(task.block)) {
    for (const u256& q : prime_candidates(task.block, p)) {
      if (check_factor(task.block, {p, q}) == Verdict::kValid) findings.factors.push_back({p, q});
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

// The host's answers take one core about half a second, and every search waits for them at its
// start. So they are computed once, on all cores.
const std::vector<ComparedCase>& compared_cases() {
  static const std::vector<ComparedCase> cases = [] {
    const std::vector<Task> tasks = compared_tasks();
    std::vector<ComparedCase> all(tasks.size());
    const int threads = std::min(usable_cores(), static_cast<int>(tasks.size()));
    on_threads(threads, [&](size_t first) {
      for (size_t i = first; i < tasks.size(); i += threads) {
        all[i] = {tasks[i], search_on_host(tasks[i])};
      }
    });
    return all;
  }();
  return cases;
}

DeviceError self_test_failure(const SearchEngine& engine, Arithmetic arithmetic,
                              std::string_view what) {
  return DeviceError(fmt::format("{} failed its self-test: with {} arithmetic it {}",
                                 engine.device().name, arithmetic_name(arithmetic), what));
}

Block block_around(const KnownFactor& factor, const u256& before, const u256& length,
                   const u256& largest_divisor) {
  const u64 exponent = factor.hit.exponent;
  const u256 k = factor.form.last_k(factor.hit.divisor, exponent);
  const Interval<u256> span{
      k - std::min(before, k - 1),
      std::min(k + (length - 1 - before), factor.form.last_k(largest_divisor, exponent))};
  return {Exponents::one(exponent), {Range::Axis::kK, span}, factor.form};
}

// Whether `found` holds the factor. Throws if it holds a false one.
bool is_among(const KnownFactor& factor, const Task& task, const std::vector<Hit>& found,
              const SearchEngine& engine, Arithmetic arithmetic) {
  for (const Hit& hit : found) {
    const Verdict verdict = check_factor(task.block, hit);
    if (verdict == Verdict::kValid) continue;
    throw self_test_failure(
        engine, arithmetic,
        fmt::format("reported {} for {}, which {}", hit.divisor, factor.form.name(hit.exponent),
                    describe(verdict, factor.form)));
  }
  return std::ranges::find(found, factor.hit) != found.end();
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

std::string KnownFactor::words() const {
  return fmt::format("the factor {} of {}", hit.divisor, form.number_of(hit.divisor, hit.exponent));
}

bool finds_factor(SearchEngine& engine, Arithmetic arithmetic, const KnownFactor& factor,
                  u64 before, u64 length) {
  const Task task{block_around(factor, before, length, kMaxU256)};
  return is_among(factor, task, engine.search(task, arithmetic).factors, engine, arithmetic);
}

bool suits_lattice(const KnownFactor& factor) {
  return has_lattice(factor.form) && bit_length(factor.hit.divisor) <= kLatticeBits;
}

bool finds_factor_in_class(SearchEngine& engine, Arithmetic arithmetic, const KnownFactor& factor,
                           const u256& before, const u256& length) {
  const int bits =
      bit_length(factor.hit.divisor) <= kEnumeratedBits ? kEnumeratedBits : kLatticeBits;
  const Block pass = whole_pass(block_around(factor, before, length, u256::ones(bits)));
  const u256 position = position_in_pass(pass, factor.hit).value();
  const Task task{piece(pass, Cut::kClasses, {position, position}), Method::kLattice};
  return is_among(factor, task, engine.search_around(task, factor.hit, arithmetic).factors, engine,
                  arithmetic);
}

int run_self_test(SearchEngine& engine, Arithmetic arithmetic, const ReciprocalSweep& sweep) {
  check_reciprocals(engine, arithmetic, sweep(engine.device()));
  // Some tens of microseconds of either device's work.
  const u64 length = engine.device().kind == Device::Kind::kGpu ? 1 << 24 : 1 << 14;
  int cases = 0;
  const Abilities abilities = engine.abilities();
  for (const auto& [exponent, divisor, form] : kKnownFactors) {
    const KnownFactor factor{{exponent, parse_number(divisor, "factor")}, form};
    if (!abilities.knows(form) || bit_length(factor.hit.divisor) > abilities.divisor_bits) continue;
    const u64 before = (length - 1) * (cases++ % 3) / 2;  // first, in the middle, last
    if (!finds_factor(engine, arithmetic, factor, before, length)) {
      throw self_test_failure(engine, arithmetic, "missed " + factor.words());
    }
    // The rings of the wider factors are so large that even a few tiles of them take long.
    if (!abilities.knows(Method::kLattice) || !has_lattice(form) ||
        bit_length(factor.hit.divisor) > 80 || strand_of(factor.hit) == Strand::kLinear) {
      continue;
    }
    ++cases;
    if (!finds_factor_in_class(engine, arithmetic, factor, before, length)) {
      throw self_test_failure(engine, arithmetic, "missed, by the lattice, " + factor.words());
    }
  }
  for (const auto& [task, answer] : compared_cases()) {
    const Block& block = task.block;
    if (!abilities.can_search(block, task.method)) continue;
    ++cases;
    if (engine.search(task, arithmetic) != answer) {
      throw self_test_failure(
          engine, arithmetic,
          fmt::format(
              "disagreed with the host on the {}'s {}-bit divisors of {}",
              std::array{"ladder", "stepper", "lattice"}.at(static_cast<size_t>(task.method)),
              bit_length(divisor_hull(block).last), block.form.name(block.exponents.span.first)));
    }
  }
  return cases;
}

}  // namespace bydiv
