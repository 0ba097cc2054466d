#include <random>

#include "common/math/modular.h"
#include "common/math/primality.h"
#include "kernels/host/walk.h"
#include "worker/bench/checked_array.h"
#include "worker/bench/host_mulmod.h"

namespace bydiv::bench {
namespace {

// A modulus for each thread, and the result that each must give.
class Moduli {
 public:
  Moduli(const Suite& suite, size_t length, const std::vector<u64>& pattern,
         const std::function<u64(u64)>& reference)
      : length_(length),
        moduli_(suite, length, pattern),
        results_(suite, length),
        expected_(pattern.size()) {
    std::ranges::transform(pattern, expected_.begin(), reference);
  }

  [[nodiscard]] auxiliary::PerModulus io() const {
    return {moduli_.get(), results_.get(), length_};
  }
  [[nodiscard]] double count() const { return static_cast<double>(length_); }

  [[nodiscard]] Contender verified(std::string variant, const auxiliary::Kernel& kernel) const {
    return results_.verified(std::move(variant), kernel, expected_);
  }

 private:
  size_t length_;
  Array<u64> moduli_, results_;
  std::vector<u64> expected_;
};

// The first and last odd number of every width from 2 to 64 bits, then random ones of 64 bits.
std::vector<u64> moduli_of_all_widths() {
  std::vector<u64> moduli;
  for (int bits = 2; bits <= 64; ++bits) {
    moduli.push_back(u64{1} << (bits - 1) | 1);
    moduli.push_back(static_cast<u64>(all_ones(bits)));
  }
  std::mt19937_64 random(1);
  while (moduli.size() < 4093) moduli.push_back(random() | u64{1} << 63 | 1);
  return moduli;
}

void compare_products(Suite& suite) {
  using auxiliary::RepeatedProduct;
  suite.begin("kernel product in place");
  const u32 rounds = suite.quick() ? 16 : 256;
  const Moduli moduli(suite, suite.threads(4096, 4096), moduli_of_all_widths(),
                      [&](u64 q) { return pow_mod(q / 3, rounds + 1, q); });
  suite.compare({moduli.verified("cached modulus", RepeatedProduct<Modulus64>{moduli.io(), rounds}),
                 moduli.verified("division",
                                 RepeatedProduct<auxiliary::DividingModulus>{moduli.io(), rounds})},
                {1e-9 * moduli.count() * rounds, "G/s"});
}

void compare_ladders(Suite& suite, u64 exponent) {
  suite.begin(fmt::format("kernel ladder, {}-bit exponent", bit_length(exponent)));
  const Moduli moduli(suite,
                      suite.quick() ? suite.threads(1024, 1024) : suite.threads(32'768, 16'384),
                      moduli_of_all_widths(), [&](u64 q) { return Pow2ModWindowed(exponent, q); });
  std::vector contenders{moduli.verified("shifts", auxiliary::ShiftLadder{moduli.io(), exponent})};
  for (const int window_bits : {3, 5, 8}) {
    contenders.push_back(
        moduli.verified(fmt::format("table-{}", window_bits),
                        auxiliary::TableLadder{moduli.io(), exponent, window_bits}));
  }
  suite.compare(contenders, {1e-9 * moduli.count(), "G/s"});
}

void compare_stepper_with_ladders(Suite& suite) {
  const Block block{
      {{1000, suite.quick() ? 1200U : 20'000U}}, Range::bits(31, 32), Form::kComposite};
  const Interval<u64> exponents = block.exponents.span;
  // At this level about one divisor in 50 has a witness.
  const int witness_bits = bit_length(exponents.last - exponents.first) + 5;
  suite.begin(fmt::format("kernel exponents {}:{}", exponents.first, exponents.last));

  const std::vector<u64> primes = primes_in({3'000'000'000, 3'000'011'000});
  const Moduli moduli(suite, suite.threads(1024, suite.quick() ? 512 : 64), primes, [&](u64 q) {
    u64 sum = 0, residue = Pow2ModWindowed(exponents.first, q);
    for (u64 n = exponents.first; n <= exponents.last; ++n, residue = MulMod64(residue, 2, q)) {
      if (residue << witness_bits < q) sum += n;
    }
    return sum;
  });
  const WalkPlan plan(list_exponents(block), primes.front(), witness_bits, true);
  const Array<Landing> landings(suite, {plan.landings().begin(), plan.landings().end()});
  suite.compare({moduli.verified("stepper", auxiliary::SteppedExponents{moduli.io(),
                                                                        plan.walk(landings.get())}),
                 moduli.verified("ladders", auxiliary::LadderedExponents{moduli.io(), exponents,
                                                                         witness_bits})},
                {1e-9 * moduli.count() * exponents.size(), "G pairs/s"});
}

}  // namespace

void run_mulmod_suite(Suite& suite) {
  compare_host_multiplications(suite);
  compare_products(suite);
  compare_ladders(suite, 140'000'041);
  compare_ladders(suite, 0x9E37'79B9'7F4A'7C55);
  compare_stepper_with_ladders(suite);
}

}  // namespace bydiv::bench
