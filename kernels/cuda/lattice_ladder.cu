// The lattice search's ladder: 2^p mod x^2 + D y^2, for every survivor of a segment's patches.
#include "kernels/cuda/lattice_launch.h"
#include "kernels/cuda/rounds.cuh"
#include "kernels/lattice/norms.h"

namespace bydiv::cuda {
namespace {

using lattice::kPatchSide;

constexpr u32 kPatchesDrawn = 4;

// A survivor is a number with three fields. From the top they are its patch among all the
// segment's, its row in the patch, and its half columns.
constexpr u32 kRowUnit = 2 * kPatchSide;
constexpr u32 kPatchUnit = kRowUnit * kPatchSide;
static_assert(u64{kMaxSegmentWords} / kPatchSide * kPatchUnit <= u64{1} << 32);

// One warp's supply of survivors.
template <int kPerLane>
class PatchReader {
 public:
  static_assert(CandidateStack<kPerLane>::kSize * sizeof(u32) <= kPointStackBytes);

  __device__ PatchReader(const Patches& patches, u32 stagger, u32* stacks)
      : patches_(patches),
        stack_(stacks),
        row_start_(lane_index() * kRowUnit + (lane_index() & stagger)),
        count_(patches.counts->patches) {
    draw_patches();
    fetch();
  }

  // Returns how many it has dealt: see CandidateStack::deal().
  __device__ u32 deal(u32 (&survivors)[kPerLane]) {
    while (!stack_.has_round() && patch_ < count_) {
      u32 alive = ~struck_;
      const bool done = stack_.template push<2>(alive, patch_ * kPatchUnit + row_start_);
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
  __device__ void draw_patches() { patch_ = draw(&patches_.counts->drawn) * kPatchesDrawn; }

  // Loads the next word a round before it is used, which hides the memory's latency.
  __device__ void fetch() {
    if (patch_ < count_) struck_ = __ldcs(patches_.words + patch_ * kPatchSide + lane_index());
  }

  const Patches& patches_;
  CandidateStack<kPerLane> stack_;
  u32 row_start_;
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
  constexpr int kPerLane = Ladder::kPerLane;
  PatchReader<kPerLane> reader(patches, steps.stagger, point_stacks);
  const auto point_of = [&](u32 survivor) {
    const auto origin =
        __ldg(reinterpret_cast<const uint4*>(patches.origins) + survivor / kPatchUnit);
    return point_at(steps, same_bits<lattice::PointOf<Coordinate>>(origin), survivor % kRowUnit,
                    survivor / kRowUnit % kPatchSide);
  };
  u32 survivors[kPerLane];
  while (const u32 dealt = reader.deal(survivors)) {
    Ladder ladders[kPerLane];
#pragma unroll
    for (int i = 0; i < kPerLane; ++i) {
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
