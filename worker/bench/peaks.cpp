#include "worker/bench/peaks.h"

#include "worker/bench/checked_array.h"

namespace bydiv::bench {
namespace {

template <class Word, class Step>
double measure_peak(Suite& suite, const char* variant, Word operand, const Step& reference_step) {
  using Kernel = auxiliary::MultiplyAdds<Word>;
  const u32 rounds = suite.quick() ? 4 : 64;
  std::vector<Word> expected(Kernel::kSeeds);
  for (u32 start = 0; start < Kernel::kSeeds * Kernel::kChains; ++start) {
    Word x = start;
    for (u32 step = 0; step < rounds * Kernel::kSteps; ++step) x = reference_step(x);
    expected[start / Kernel::kChains] += x;
  }

  const size_t threads = suite.threads(8192, 256);
  const Array<Word> results(suite, threads);
  const Kernel kernel{results.get(), threads, rounds, operand};
  const std::vector<Timing> timings =
      suite.measure({results.verified(variant, kernel, expected)},
                    {1e-12 * kernel.operations(), "T operations/s"}, suite.samples());
  return kernel.operations() / timings[0].median;
}

}  // namespace

Peaks measure_peaks(Suite& suite) {
  constexpr double kReal = 0.99991234567;
  constexpr u32 kOdd = 0x9E37'79B9;
  constexpr u64 kWide = 0x9E37'79B9'7F4A'7C15;
  suite.begin("peak");
  return {
      measure_peak(suite, "fp64", kReal, [&](double x) { return std::fma(x, kReal, kReal); }),
      measure_peak(suite, "integer", kOdd, [&](u32 x) { return x * x + kOdd; }),
      measure_peak(suite, "wide integer", kWide,
                   [&](u64 x) { return (x & 0xFFFF'FFFF) * (x >> 32) + kWide; }),
  };
}

}  // namespace bydiv::bench
