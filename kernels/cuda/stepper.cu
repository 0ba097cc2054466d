// The residue-stepper kernel: each thread holds one surviving divisor and walks the exponents.
#include "kernels/cuda/survivors.cuh"

namespace bydiv::cuda {
namespace {

constexpr u32 kStepperWarps = 8;
constexpr u32 kStepperBlocks = 4;  // on a multiprocessor

template <class Modulus>
__global__ void __launch_bounds__(32 * kStepperWarps, kStepperBlocks)
    residue_stepper(const __grid_constant__ Segment segment, const __grid_constant__ Chunks chunks,
                    const __grid_constant__ Walk walk, const __grid_constant__ Output output) {
  __shared__ u32 stacks[kStepperWarps * Survivors<1>::kStackSize];
  Survivors<1> survivors(segment, chunks, output, stacks);
  for (Run run; survivors.next_run(run);) {
    const Progression divisors =
        progression_of(segment.windows[run.window], run, segment.wheel, walk.witness_bits);
    u32 position[1];
    while (const u32 dealt = survivors.deal(position)) {
      // A lane with no divisor of its own still walks but reports nothing, which keeps the warp
      // together.
      const auto q = static_cast<u64>(divisors.first + divisors.stride * position[0]);
      step_residues<Modulus>(walk, q, [&](u64 exponent) {
        if (lane_index() < dealt) report_hit(output, exponent, q);
      });
      __syncwarp();
    }
  }
  survivors.add_to_tally();
}

}  // namespace

void launch_stepper(const Segment& segment, const Band& band, const Walk& walk,
                    const Output& output, Multiprocessors multiprocessors, const Stream& stream) {
  const auto kernel =
      band.high_bits <= 32 ? residue_stepper<Modulus32> : residue_stepper<Modulus64>;
  const u32 blocks = kStepperBlocks * multiprocessors.count;
  launch(kernel, {blocks, 32 * kStepperWarps}, stream, "starting the stepper", segment,
         Chunks(segment, blocks * kStepperWarps), walk, output);
}

}  // namespace bydiv::cuda
