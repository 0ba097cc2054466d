// Turns a sieved bitmap into full warps of candidates.
#pragma once

#include "kernels/cuda/launch.h"

namespace bydiv::cuda {

// Warps draw chunks of the bitmap from one counter, so that they all finish together.
struct Chunks {
  u32 words;  // a multiple of 32
  u32 per_row;

  Chunks(const Segment& segment, u32 warps) {
    constexpr u32 kChunksPerWarp = 16;
    constexpr u32 kMaxStepsInChunk = 8;
    const u32 share = segment.row_words / 32 * segment.run_count / (warps * kChunksPerWarp);
    words = 32 * std::clamp<u32>(share, 1, kMaxStepsInChunk);
    per_row = (segment.row_words + words - 1) / words;
  }
};

inline __device__ void report_hit(const Output& output, u64 exponent, const u256& divisor) {
  const u64 slot = atomicAdd(&output.tally->hits, 1);
  if (slot < output.hit_capacity) output.hits[slot] = {exponent, divisor};
}

// One warp's supply of survivors, kPerLane to a lane at a time. All lanes call each method
// together.
template <int kPerLane>
class Survivors {
 public:
  static constexpr u32 kRound = 32 * kPerLane;
  static constexpr u32 kMaxTaken = 16;  // of one word at once
  static constexpr u32 kStackSize = kRound + 32 * kMaxTaken;

  // `stacks` is shared memory, kStackSize entries for each warp of the block.
  __device__ Survivors(const Segment& segment, const Chunks& chunks, const Output& output,
                       u32* stacks)
      : segment_(segment),
        chunks_(chunks),
        output_(output),
        stack_(stacks + threadIdx.x / 32 * kStackSize) {
    draw_chunk();
  }

  // Moves to the next run that this warp has a chunk of, if there is one.
  __device__ bool next_run(Run& run) {
    row_ = chunk_ / chunks_.per_row;
    if (row_ >= segment_.run_count) return false;
    run = segment_.runs[row_];
    enter_chunk();
    return true;
  }

  // Returns how many of the run's positions it has dealt: positions[i] is one if lane + 32 i is
  // below that, and is 0 otherwise. Returns 0 when this warp is done with the run.
  __device__ u32 deal(u32 (&positions)[kPerLane]) {
    while (size_ < kRound && push_more()) {
    }
    const u32 dealt = min(size_, kRound);
    size_ -= dealt;
    candidates_ += dealt;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kPerLane; ++i) {
      positions[i] = lane() + 32 * i < dealt ? stack_[size_ + lane() + 32 * i] : 0;
    }
    __syncwarp();
    return dealt;
  }

  __device__ void add_to_tally() const {
    if (lane() != 0) return;
    atomicAdd(&output_.tally->words, words_read_);
    atomicAdd(&output_.tally->candidates, candidates_);
  }

  static __device__ u32 lane() { return threadIdx.x % 32; }

 private:
  __device__ void draw_chunk() {
    chunk_ = __shfl_sync(~0U, lane() == 0 ? atomicAdd(output_.next_chunk, 1) : 0, 0);
  }

  // Leaves no words to read if the chunk lies in a later row.
  __device__ void enter_chunk() {
    const u32 in_row = chunk_ - row_ * chunks_.per_row;
    if (in_row >= chunks_.per_row) return;
    word_ = in_row * chunks_.words;
    end_word_ = min(word_ + chunks_.words, segment_.row_words);
    words_read_ += end_word_ - word_;
    fetch_word();
  }

  // One round ahead of its use, which hides the latency.
  __device__ void fetch_word() {
    struck_ = __ldcs(segment_.bitmap + row_ * segment_.row_words + word_ + lane());
  }

  // Pushes the survivors of the next 32 words. Where they are dense, that takes two calls.
  __device__ bool push_more() {
    if (word_ == end_word_) return false;
    u32 alive = ~struck_;
    const u32 base = 32 * (word_ + lane());
    if (half_taken_) {
      alive &= ~0U << kMaxTaken;
      half_taken_ = false;
    } else if (__any_sync(~0U, __popc(alive) > kMaxTaken)) {
      alive &= (1U << kMaxTaken) - 1;
      half_taken_ = true;
    }

    u32 through_mine = __popc(alive);
#pragma unroll
    for (u32 distance = 1; distance < 32; distance *= 2) {
      const u32 before = __shfl_up_sync(~0U, through_mine, distance);
      if (lane() >= distance) through_mine += before;
    }
    u32* const top = stack_ + size_ + through_mine;
    // The fullest of 32 words seldom has fewer than eight survivors.
#pragma unroll
    for (int i = 1; i <= kMaxTaken; ++i) {
      const u32 bit = 31 - __clz(alive);
      if (alive != 0) top[-i] = base + bit;
      alive &= ~__funnelshift_l(0, 1, bit);
      if (i >= 8 && i % 2 == 0 && !__any_sync(~0U, alive != 0)) break;
    }
    size_ += __shfl_sync(~0U, through_mine, 31);

    if (half_taken_) return true;
    word_ += 32;
    if (word_ < end_word_) {
      fetch_word();
    } else {
      draw_chunk();
      enter_chunk();
    }
    return true;
  }

  const Segment& segment_;
  const Chunks& chunks_;
  const Output& output_;
  u32* stack_;
  u32 size_ = 0;
  u32 chunk_ = 0;
  u32 row_ = 0;
  u32 word_ = 0;
  u32 end_word_ = 0;
  u32 struck_ = 0;
  bool half_taken_ = false;
  u32 words_read_ = 0;
  u32 candidates_ = 0;
};

}  // namespace bydiv::cuda
