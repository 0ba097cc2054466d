// Turns a sieved bitmap into full warps of candidates.
#pragma once

#include "kernels/cuda/rounds.cuh"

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

// One warp's supply of survivors, kPerLane to a lane at a time. All lanes call each method
// together.
template <int kPerLane>
class Survivors {
 public:
  static constexpr u32 kStackSize = CandidateStack<kPerLane>::kSize;

  // `stacks` is shared memory, kStackSize entries for each warp of the block.
  __device__ Survivors(const Segment& segment, const Chunks& chunks, const Output& output,
                       u32* stacks)
      : segment_(segment), chunks_(chunks), output_(output), stack_(stacks) {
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

  // Deals positions of the run, as CandidateStack does. Returns 0 when this warp is done with it.
  __device__ u32 deal(u32 (&positions)[kPerLane]) {
    while (!stack_.has_round() && word_ != end_word_) push_more();
    return stack_.deal(positions);
  }

  __device__ void add_to_tally() const {
    if (lane_index() != 0) return;
    atomicAdd(&output_.tally->words, words_read_);
    atomicAdd(&output_.tally->candidates, stack_.dealt());
  }

 private:
  __device__ void draw_chunk() { chunk_ = draw(output_.next_chunk); }

  // Leaves no words to read if the chunk lies in a later row.
  __device__ void enter_chunk() {
    const u32 in_row = chunk_ - row_ * chunks_.per_row;
    if (in_row >= chunks_.per_row) return;
    word_ = in_row * chunks_.words;
    end_word_ = min(word_ + chunks_.words, segment_.row_words);
    words_read_ += end_word_ - word_;
    fetch_word();
  }

  // Loads the next word a round before it is used, which hides the memory's latency.
  __device__ void fetch_word() {
    struck_ = __ldcs(segment_.bitmap + row_ * segment_.row_words + word_ + lane_index());
  }

  __device__ void push_more() {
    u32 alive = ~struck_;
    const bool done = stack_.push(alive, 32 * (word_ + lane_index()));
    struck_ = ~alive;
    if (!done) return;
    word_ += 32;
    if (word_ < end_word_) {
      fetch_word();
    } else {
      draw_chunk();
      enter_chunk();
    }
  }

  const Segment& segment_;
  const Chunks& chunks_;
  const Output& output_;
  CandidateStack<kPerLane> stack_;
  u32 chunk_ = 0;
  u32 row_ = 0;
  u32 word_ = 0;
  u32 end_word_ = 0;
  u32 struck_ = 0;
  u32 words_read_ = 0;
};

}  // namespace bydiv::cuda
