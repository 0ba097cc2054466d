// What the kernels that test candidates share: a warp gathers candidates until each lane has its
// share, and then tests that round.
#pragma once

#include "kernels/cuda/launch.h"

namespace bydiv::cuda {

inline __device__ u32 lane_index() { return threadIdx.x % 32; }

// Takes the next number from a shared counter, once for the whole warp.
inline __device__ u32 draw(u32* counter) {
  return __shfl_sync(~0U, lane_index() == 0 ? atomicInc(counter, ~0U) : 0, 0);
}

// The sum of `value` over the warp's lanes up to this one.
inline __device__ u32 running_sum(u32 value) {
#pragma unroll
  for (u32 distance = 1; distance < 32; distance *= 2) {
    // Only PTX gives the shuffle's own predicate, which says whether there is such a lane.
    asm volatile(
        "{ .reg .pred there; .reg .u32 before; shfl.sync.up.b32 before|there, %0, %1, 0, -1;"
        "@there add.u32 %0, %0, before; }"
        : "+r"(value)
        : "r"(distance));
  }
  return value;
}

inline __device__ void report_hit(const Output& output, u64 exponent, const u256& divisor) {
  const u64 slot = atomicAdd(&output.tally->hits, 1);
  if (slot < output.hit_capacity) output.hits[slot] = {exponent, divisor};
}

// One warp's waiting candidates. All lanes call each method together.
template <int kPerLane>
class CandidateStack {
 public:
  static constexpr u32 kRound = 32 * kPerLane;
  static constexpr u32 kMaxTaken = 16;  // of one word at once
  static constexpr u32 kSize = kRound + 32 * kMaxTaken;

  // `stacks` is shared memory, kSize entries for each warp of the block.
  __device__ explicit CandidateStack(u32* stacks) : entries_(stacks + threadIdx.x / 32 * kSize) {
#pragma unroll
    for (u32 i = 0; i < kPerLane; ++i) entries_[lane_index() + 32 * i] = 0;
    __syncwarp();
  }

  [[nodiscard]] __device__ bool has_round() const { return size_ >= kRound; }
  [[nodiscard]] __device__ u32 dealt() const { return dealt_; }

  // Pushes base + kStride * i for each set bit i of each lane's word, and clears that bit. Returns
  // whether it got through them all, as it does unless they are dense. Requires !has_round().
  template <u32 kStride = 1>
  __device__ bool push(u32& alive, u32 base) {
    const u32 through_mine = running_sum(min(__popc(alive), kMaxTaken));
    u32* const top = entries_ + size_ + through_mine;
    size_ += __shfl_sync(~0U, through_mine, 31);
#pragma unroll
    for (int i = 1; i <= kMaxTaken; ++i) {
      const u32 bit = 31 - __clz(alive);
      if (alive != 0) top[-i] = base + kStride * bit;
      asm("szext.clamp.u32 %0, %0, %1;" : "+r"(alive) : "r"(bit));  // keeps the bits below it
      if (i >= kSurelyTaken && i % 2 == 0 && !__any_sync(~0U, alive != 0)) return true;
    }
    return false;
  }

  // Deals a round, or what is left, and returns how many that is. candidates[i] is one of them if
  // lane + 32 i is below that, and is otherwise 0 or one that was dealt before.
  __device__ u32 deal(u32 (&candidates)[kPerLane]) {
    const u32 count = min(size_, kRound);
    size_ -= count;
    dealt_ += count;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kPerLane; ++i) candidates[i] = entries_[size_ + lane_index() + 32 * i];
    __syncwarp();
    return count;
  }

 private:
  // The fullest of 32 words seldom has fewer survivors than this.
  static constexpr int kSurelyTaken = 6;

  u32* entries_;
  u32 size_ = 0;
  u32 dealt_ = 0;
};

// Takes a round's ladders to their end, and calls report(i) in each lane whose ladders[i] has a
// hit.
template <class Ladder, int kPerLane, class Report>
__device__ void climb_round(const typename Ladder::Setup& setup, Ladder (&ladders)[kPerLane],
                            u32 dealt, const Report& report) {
  Pow2ModWindowed(setup, ladders);
  bool close = false;
#pragma unroll
  for (int i = 0; i < kPerLane; ++i) close |= fabs(ladders[i].closeness(setup)) <= setup.tolerance;
  if (!__any_sync(~0U, close)) return;
#pragma unroll
  for (int i = 0; i < kPerLane; ++i) {
    if (lane_index() + 32 * i < dealt && ladders[i].is_hit(setup)) report(i);
  }
  __syncwarp();
}

}  // namespace bydiv::cuda
