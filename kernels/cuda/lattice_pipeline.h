// Runs the sieve and the ladder of the lattice search on a GPU, overlapped on several streams.
#pragma once

#include <array>

#include "kernels/cuda/lattice_launch.h"

namespace bydiv::cuda {

// The sizes of the lattice search that suit one GPU.
struct LatticeGeometry {
  Multiprocessors multiprocessors;
  u32 ladder_warps;  // the most, in the one block that stays on each multiprocessor
  u32 sieve_bytes;   // of a multiprocessor's shared memory, beside the ladder's stacks
  u32 max_tile_words;
  u32 segment_words;  // of all its tiles: about a millisecond of work

  explicit LatticeGeometry(const Limits& limits);

  [[nodiscard]] Grid sieve_grid(const lattice::Ring& ring, u32 pattern_count) const;
  [[nodiscard]] Grid ladder_grid(const Band& band) const;
};

// Takes batches of tiles through the current GPU: while the ladder tests one segment, the sieve
// prepares the next.
class LatticePipeline {
 public:
  LatticePipeline(const Limits& limits, size_t hit_capacity);

  [[nodiscard]] lattice::Policy policy() const;
  [[nodiscard]] lattice::Catch run(const lattice::TileBatch& batch);

 private:
  struct Slot {
    DeviceBuffer<u32> words;
    DeviceBuffer<PatchOrigin> origins;
    Event sieved;
    Event tested;
  };

  IdealSieve prepare(const lattice::TileBatch& batch);
  Tally run_segments(const lattice::TileBatch& batch, const IdealSieve& sieve);

  LatticeGeometry geometry_;
  Stream sieve_stream_;
  std::array<Stream, 2> test_streams_;
  DeviceBuffer<lattice::Pattern> patterns_;
  DeviceBuffer<u32> pattern_words_;
  DeviceBuffer<lattice::Walker> walkers_;
  DeviceBuffer<lattice::Place> places_;
  DeviceBuffer<lattice::Tile> tiles_;
  DeviceBuffer<SegmentCounts> counts_;
  DeviceBuffer<Tally> tally_;
  DeviceBuffer<Hit> hits_;
  std::array<Slot, 3> slots_;
};

}  // namespace bydiv::cuda
