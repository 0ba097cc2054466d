// The Pow2ModWindowed kernel: 2^p mod q for every survivor of a segment.
#include "kernels/arithmetic/bands.h"
#include "kernels/cuda/survivors.cuh"

namespace bydiv::cuda {
namespace {

// A wide ladder has registers for only one candidate a lane.
template <class Ladder, bool kWide>
constexpr int kCandidatesPerLane = kWide ? 1 : Ladder::kPerLane;

// One block stays on each multiprocessor. These many warps keep an H200 as busy as any other number
// does. The kernel's bound leaves four more warps' registers to the sieve.
template <class Ladder, bool kWide>
constexpr u32 kLadderWarps = kCandidatesPerLane<Ladder, kWide> > 2 ? 16 : 20;

template <class Ladder, bool kWide>
__global__ void __launch_bounds__(32 * (kLadderWarps<Ladder, kWide> + 4), 1)
    Pow2ModWindowedKernel(const __grid_constant__ Segment segment,
                          const __grid_constant__ Chunks chunks, Band band, int witness_bits,
                          const __grid_constant__ Output output) {
  constexpr int kPerLane = kCandidatesPerLane<Ladder, kWide>;
  __shared__ u32 stacks[kLadderWarps<Ladder, kWide> * Survivors<kPerLane>::kStackSize];
  Survivors<kPerLane> survivors(segment, chunks, output, stacks);
  for (Run run; survivors.next_run(run);) {
    const auto progression = [&] {
      const Window& window = segment.windows[run.window];
      if constexpr (kWide) {
        return wide_progression_of(window, run, segment.wheel, witness_bits);
      } else {
        return progression_of(window, run, segment.wheel, witness_bits);
      }
    };
    const typename Ladder::Setup setup(progression(), band);
    u32 positions[kPerLane];
    while (const u32 dealt = survivors.deal(positions)) {
      Ladder ladders[kPerLane];
#pragma unroll
      for (int i = 0; i < kPerLane; ++i) ladders[i] = Ladder(setup, positions[i]);
      climb_round(setup, ladders, dealt, [&](int i) {
        report_hit(output, segment.windows[run.window].exponent,
                   to_u256(divisor_at(progression(), positions[i])));
      });
    }
  }
  survivors.add_to_tally();
}

}  // namespace

void launch_ladder(const Segment& segment, const Band& band, int witness_bits, const Output& output,
                   Multiprocessors multiprocessors, const Stream& stream) {
  const auto start = [&](auto kernel, u32 warps) {
    prefer_shared_memory(kernel);
    launch(kernel, {multiprocessors.count, 32 * warps}, stream, "starting the ladder", segment,
           Chunks(segment, warps * multiprocessors.count), band, witness_bits, output);
  };
  if (band.wide) {
    with_wide_ladder(band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
      start(Pow2ModWindowedKernel<Ladder, true>, kLadderWarps<Ladder, true>);
    });
  } else {
    with_ladder<double>(band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
      start(Pow2ModWindowedKernel<Ladder, false>, kLadderWarps<Ladder, false>);
    });
  }
}

}  // namespace bydiv::cuda
