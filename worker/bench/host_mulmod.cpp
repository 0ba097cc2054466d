#include "worker/bench/host_mulmod.h"

#include <fmt/core.h>

#include <numeric>
#include <random>

#include "common/math/big.h"
#include "common/math/windowed_power.h"
#include "worker/bench/references/mulmod_shim.h"

namespace bydiv::bench {
namespace {

// m is odd and has 64 bits; a and b are below it.
struct Operands {
  u64 a, b, m;
};

// Dense operands are random. Sparse ones have at most three bits set, and their m at most five.
std::vector<Operands> random_operands(bool dense, size_t count) {
  std::mt19937_64 random(1);
  const auto bit = [&] { return u64{1} << random() % 63; };
  const auto word = [&] {
    if (dense) return random();
    u64 sparse = 0;
    for (int i = 0; i < 3; ++i) sparse |= bit();
    return sparse;
  };
  std::vector<Operands> operands(count);
  for (auto& [a, b, m] : operands) {
    m = word() | u64{1} << 63 | 1;
    a = word() % m;
    b = word() % m;
  }
  return operands;
}

u64 gmp_power(u64 base, u64 exponent, u64 m) {
  mpz_class power;
  mpz_powm_ui(power.get_mpz_t(), to_big(base).get_mpz_t(), exponent, to_big(m).get_mpz_t());
  return power.get_ui();
}

// The computations to time. Each turns a set of operands into one word: compute() with the
// multiplication under test, and reference() with GMP.
struct Product {
  static constexpr const char* kName = "product";
  static constexpr size_t kCount = 1 << 16;

  template <auto kMultiply>
  static u64 compute(const Operands& x) {
    return kMultiply(x.a, x.b, x.m);
  }
  static u64 reference(const Operands& x) {
    return mpz_class(to_big(x.a) * to_big(x.b) % to_big(x.m)).get_ui();
  }
};

struct PowerOfTwo {
  static constexpr const char* kName = "Pow2ModWindowed";
  static constexpr size_t kCount = 1 << 10;

  template <auto kMultiply>
  static u64 compute(const Operands& x) {
    return windowed_power<kMultiply>(2, x.b, x.m);
  }
  static u64 reference(const Operands& x) { return gmp_power(2, x.b, x.m); }
};

// The word is the sum of the table's entries.
struct OddPowerTable {
  static constexpr const char* kName = "odd-power table";
  static constexpr size_t kCount = 1 << 9;

  template <auto kMultiply>
  static u64 compute(const Operands& x) {
    OddPowers powers;
    fill_odd_powers<kMultiply>(x.a, x.m, kMaxWindowBits, powers);
    return std::accumulate(powers.begin(), powers.end(), u64{0});
  }
  static u64 reference(const Operands& x) {
    u64 sum = 0;
    for (u64 odd = 1; odd < 1 << kMaxWindowBits; odd += 2) sum += gmp_power(x.a, odd, x.m);
    return sum;
  }
};

template <class Job>
void compare_on_host(Suite& suite, bool dense) {
  suite.begin(fmt::format("host {}, {}", Job::kName, dense ? "dense" : "sparse"));
  const std::vector<Operands> operands =
      random_operands(dense, Job::kCount / (suite.quick() ? 16 : 1));
  std::vector<u64> expected(operands.size()), results(operands.size());
  std::ranges::transform(operands, expected.begin(), Job::reference);

  const auto verified = [&]<auto kMultiply>(const char* variant) {
    const auto run = [&] {
      return wall_seconds([&] {
        for (size_t i = 0; i < operands.size(); ++i)
          results[i] = Job::template compute<kMultiply>(operands[i]);
      });
    };
    std::ranges::fill(results, 0);
    run();
    if (results != expected) suite.fail(variant, "it differs from GMP");
    return Contender{variant, run};
  };
  const std::vector<Timing> timings =
      suite.compare({verified.template operator()<MulMod64>("MulMod64"),
                     verified.template operator()<mulmod_shim>("shim")},
                    {1e-6 * static_cast<double>(operands.size()), "M/s"});

  const double speedup = timings[1].median / timings[0].median;
  suite.record("MulMod64", "speedup", speedup, "x");
  if (dense) {
    suite.conclude(fmt::format("that is {} the claimed 6 to 18 times", speedup < 6    ? "below"
                                                                       : speedup > 18 ? "above"
                                                                                      : "within"));
  }
}

}  // namespace

void compare_host_multiplications(Suite& suite) {
  for (const bool dense : {true, false}) {
    compare_on_host<Product>(suite, dense);
    compare_on_host<PowerOfTwo>(suite, dense);
    compare_on_host<OddPowerTable>(suite, dense);
  }
}

}  // namespace bydiv::bench
