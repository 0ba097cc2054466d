// Nothing but multiply-adds, to measure what a device's arithmetic pipes can do.
#pragma once

#include <cmath>
#include <cstddef>

#include "common/math/integers.h"
#include "kernels/host_device.h"

namespace bydiv::auxiliary {

// Each of these compiles to one multiply-add instruction: DFMA, IMAD and IMAD.WIDE. They are chosen
// so that no compiler can merge two steps into one.
BYDIV_HD double peak_step(double x, double operand) { return fma(x, operand, operand); }
BYDIV_HD u32 peak_step(u32 x, u32 operand) { return x * x + operand; }
BYDIV_HD u64 peak_step(u64 x, u64 operand) {
  return u64{static_cast<u32>(x)} * static_cast<u32>(x >> 32) + operand;
}

template <class Word>
struct MultiplyAdds {
  static constexpr int kChains = 8;   // independent, so that latency is no limit
  static constexpr int kSteps = 32;   // of each chain in a round: the loop's own cost is about 1%
  static constexpr u32 kSeeds = 251;  // results repeat with this period in the thread's number

  Word* results;
  size_t thread_count;
  u32 rounds;
  Word operand;

  [[nodiscard]] size_t threads() const { return thread_count; }
  [[nodiscard]] double operations() const {
    return static_cast<double>(thread_count) * rounds * kChains * kSteps;
  }

  BYDIV_HD void operator()(size_t thread) const {
    Word chains[kChains];
    BYDIV_UNROLL
    for (int i = 0; i < kChains; ++i) {
      const u32 seed = static_cast<u32>(thread) % kSeeds * kChains + i;
      chains[i] = static_cast<Word>(seed);
    }
    BYDIV_NO_UNROLL
    for (u32 round = 0; round < rounds; ++round) {
      BYDIV_UNROLL
      for (int step = 0; step < kSteps; ++step) {
        BYDIV_UNROLL
        for (Word& x : chains) x = peak_step(x, operand);
      }
    }
    Word total = 0;
    BYDIV_UNROLL
    for (const Word x : chains) total += x;
    results[thread] = total;
  }
};

}  // namespace bydiv::auxiliary
