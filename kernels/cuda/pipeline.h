// Runs the sieve and the test of the linear search on a GPU, overlapped on several streams.
#pragma once

#include <array>
#include <functional>

#include "kernels/cuda/launch.h"
#include "kernels/sieve/planner.h"
#include "kernels/sieve/tables.h"

namespace bydiv::cuda {

// The sizes that suit one GPU.
struct Geometry {
  // What the ladder's stacks and the sieve's small tables take of a multiprocessor's shared memory.
  static constexpr u32 kReservedSharedBytes = 48 << 10;

  Multiprocessors multiprocessors;
  u32 tile_bits;     // what shared memory holds beside the ladder's stacks
  u32 row_bits;      // what the L2 cache holds beside everything else
  u32 segment_bits;  // about a tile for each multiprocessor

  explicit Geometry(const Limits& limits);
};

// Takes batches through the current GPU: while one segment is tested, two streams sieve the
// next ones.
class Pipeline {
 public:
  using Test = std::function<void(const Segment&, const Output&, const Stream&)>;

  struct Result {
    std::vector<Hit> hits;
    u64 candidates = 0;
  };

  Pipeline(const Geometry& geometry, size_t hit_capacity);

  // `test` launches the kernel that takes a sieved segment.
  [[nodiscard]] Result run(const Batch& batch, const Test& test);

  // The stream on which to upload whatever `test` needs in GPU memory.
  [[nodiscard]] const Stream& upload_stream() const { return sieve_stream_; }

 private:
  struct Slot {
    DeviceBuffer<u32> bitmap;
    Event tiled;
    Event sieved;
    Event tested;
  };

  Sieve prepare(const Batch& batch, u32 row_bits);
  Tally run_segments(const Batch& batch, const Sieve& sieve, u32 row_bits, const Test& test);

  Geometry geometry_;
  SieveModuli host_moduli_;
  Stream sieve_stream_;
  Stream row_stream_;
  std::array<Stream, 2> test_streams_;  // in turn, so that a test starts while the last one ends
  DeviceBuffer<u64> patterns_;
  DeviceBuffer<u32> moduli_;
  DeviceBuffer<Root> roots_;
  DeviceBuffer<Window> windows_;
  DeviceBuffer<Run> runs_;
  DeviceBuffer<u32> chunk_counters_;
  DeviceBuffer<Tally> tally_;
  DeviceBuffer<Hit> hits_;
  std::array<Slot, 4> slots_;
};

}  // namespace bydiv::cuda
