// The Pow2ModWindowed kernel: 2^p mod q for every survivor of a segment.
#include "kernels/arithmetic/bands.h"
#include "kernels/cuda/survivors.cuh"

namespace bydiv::cuda {
namespace {

template <class Ladder, int kPerLane, int kRegs>
__global__ void __maxnreg__(kRegs)
    Pow2ModWindowedKernel(const __grid_constant__ Segment segment,
                          const __grid_constant__ Chunks chunks, Band band, int witness_bits,
                          const __grid_constant__ Output output) {
  extern __shared__ u32 stacks[];
  Survivors<kPerLane> survivors(segment, chunks, output, stacks);
  for (Run run; survivors.next_run(run);) {
    const auto progression = [&] {
      return progression_of(segment.windows[run.window], run, segment.wheel, witness_bits);
    };
    const typename Ladder::Setup setup(progression(), band);
    u32 positions[kPerLane];
    while (const u32 dealt = survivors.deal(positions)) {
      Ladder ladders[kPerLane];
#pragma unroll
      for (int i = 0; i < kPerLane; ++i) ladders[i] = Ladder(setup, positions[i]);
      Pow2ModWindowed(setup, ladders);
      bool close = false;
#pragma unroll
      for (int i = 0; i < kPerLane; ++i) {
        close |= fabs(ladders[i].closeness(setup)) <= setup.tolerance;
      }
      if (!close) continue;
#pragma unroll
      for (int i = 0; i < kPerLane; ++i) {
        if (survivors.lane() + 32 * i < dealt && ladders[i].is_hit(setup)) {
          const Progression hit = progression();
          report_hit(output, hit.exponent, hit.first + hit.stride * positions[i]);
        }
      }
    }
  }
}

template <class Ladder, int kPerLane, int kRegs>
void go(const Segment& segment, const Band& band, int witness_bits, const Output& output,
        Multiprocessors multiprocessors, const Stream& stream) {
  const auto kernel = Pow2ModWindowedKernel<Ladder, kPerLane, kRegs>;
  const u32 warps = TUNE("LW", 16);
  prefer_shared_memory(kernel);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  kernel<<<multiprocessors.count, 32 * warps, warps * Survivors<kPerLane>::kStackSize * sizeof(u32),
           stream.get()>>>(segment, Chunks(segment, warps * multiprocessors.count), band,
                           witness_bits, output);
  check_launch("starting the ladder");
}

}  // namespace

void launch_ladder(const Segment& segment, const Band& band, int witness_bits, const Output& output,
                   Multiprocessors multiprocessors, const Stream& stream) {
  with_ladder<double>(band.form, [&]<class Ladder>(std::type_identity<Ladder>) {
    const int v = TUNE("ILP", 2);
    if constexpr (std::is_same_v<Ladder, NarrowLadder<double>> ||
                  std::is_same_v<Ladder, WideLadder<double>> ||
                  std::is_same_v<Ladder, MontgomeryLadder<3>>) {
      if (v == 3)
        return go<Ladder, 3, 96>(segment, band, witness_bits, output, multiprocessors, stream);
      if (v == 4)
        return go<Ladder, 4, 128>(segment, band, witness_bits, output, multiprocessors, stream);
    }
    go<Ladder, 2, 80>(segment, band, witness_bits, output, multiprocessors, stream);
  });
}

}  // namespace bydiv::cuda
