// The lattice search's ladder: 2^p mod x^2 + D y^2, for every survivor of a segment's patches.
#include "kernels/cuda/lattice_launch.h"
#include "kernels/cuda/rounds.cuh"
#include "kernels/lattice/norms.h"

namespace bydiv::cuda {
namespace {

using lattice::kPatchSide;

constexpr int kPointsPerLane = 2;
constexpr u32 kPatchesDrawn = 4;
using PointStack = CandidateStack<kPointsPerLane>;
static_assert(PointStack::kSize * sizeof(u32) == kPointStackBytes);

// One warp's supply of survivors. A survivor is its bit's index among all the segment's patches.
class PatchReader {
 public:
  __device__ PatchReader(const Patches& patches, u32* stacks)
      : patches_(patches), stack_(stacks), count_(patches.counts->patches) {
    draw_patches();
    fetch();
  }

  // Returns how many it has dealt: see CandidateStack::deal().
  __device__ u32 deal(u32 (&survivors)[kPointsPerLane]) {
    while (!stack_.has_round() && patch_ < count_) {
      u32 alive = ~struck_;
      const bool done = stack_.push(alive, (patch_ * kPatchSide + lane_index()) * 32);
      struck_ = ~alive;
      if (!done) continue;
      ++read_;
      if (++patch_ % kPatchesDrawn == 0) draw_patches();
      fetch();
    }
    return stack_.deal(survivors);
  }

  __device__ void add_to(Tally& tally) const {
    if (lane_index() != 0) return;
    atomicAdd(&tally.words, u64{read_} * kPatchSide);
    atomicAdd(&tally.candidates, stack_.dealt());
  }

 private:
  __device__ void draw_patches() { patch_ = draw(&patches_.counts->drawn, kPatchesDrawn); }

  // Loads the next word a round before it is used, which hides the memory's latency.
  __device__ void fetch() {
    if (patch_ < count_) struck_ = __ldcs(patches_.words + patch_ * kPatchSide + lane_index());
  }

  const Patches& patches_;
  PointStack stack_;
  u32 count_;
  u32 patch_ = 0;
  u32 struck_ = 0;
  u32 read_ = 0;
};

template <class Ladder, class Coordinate = typename lattice::CoordinateFor<Ladder>::Type>
__global__ void __maxnreg__(80)
    point_ladder(const __grid_constant__ Patches patches,
                 const __grid_constant__ lattice::Steps<Coordinate> steps,
                 const __grid_constant__ typename Ladder::Setup setup,
                 const __grid_constant__ Output output) {
  extern __shared__ u32 point_stacks[];
  PatchReader reader(patches, point_stacks);
  const auto point_of = [&](u32 survivor) {
    const auto origin = __ldg(reinterpret_cast<const uint4*>(patches.origins) +
                              survivor / (kPatchSide * kPatchSide));
    return point_at(steps, same_bits<lattice::PointOf<Coordinate>>(origin), survivor % kPatchSide,
                    survivor / kPatchSide % kPatchSide);
  };
  u32 survivors[kPointsPerLane];
  while (const u32 dealt = reader.deal(survivors)) {
    Ladder ladders[kPointsPerLane];
#pragma unroll
    for (int i = 0; i < kPointsPerLane; ++i) {
      ladders[i] = lattice::ladder_at<Ladder>(setup, steps, point_of(survivors[i]));
    }
    climb_round(setup, ladders, dealt, [&](int i) {
      const auto [x, y] = point_of(survivors[i]);
      report_hit(output, 0, lattice::norm_of({static_cast<i64>(x), static_cast<i64>(y)}, steps.d));
    });
  }
  reader.add_to(*output.tally);
}

}  // namespace

void launch_point_ladder(const lattice::TileBatch& batch, const Patches& patches,
                         const Output& output, const Grid& grid, const Stream& stream) {
  with_ladder<double>(batch.band.kind, [&]<class Ladder>(std::type_identity<Ladder>) {
    prefer_shared_memory(point_ladder<Ladder>);
    launch(point_ladder<Ladder>, grid, stream, "starting the lattice's ladder", patches,
           lattice::Steps<typename lattice::CoordinateFor<Ladder>::Type>(batch.ring),
           typename Ladder::Setup(batch.ladder, batch.band), output);
  });
}

}  // namespace bydiv::cuda
