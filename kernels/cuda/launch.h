// The GPU kernels, as the engine launches them. All pointers are to device memory.
//
// A batch goes through in segments of whole runs. Each run has a row of the segment's bitmap, in
// which a set bit marks a position that is struck or past the run's end.
#pragma once

#include "kernels/arithmetic/stepper.h"
#include "kernels/cuda/device/device.h"
#include "kernels/sieve/phase.h"

namespace bydiv::cuda {

struct Segment {
  const Window* windows;
  const Run* runs;
  u32 run_count;
  u32 wheel;
  u32* bitmap;
  u32 row_words;  // a multiple of 32
};

struct Sieve {
  const u32* moduli;
  const Root* roots;  // `count` for each window
  u32 count;
  const uint4* patterns;
  u32 first_quad[kPatternCount];

  u32 tile_bits;  // a multiple of 1024
  // Moduli up to warp_end take a warp each, and up to tile_end a thread each, in shared memory. The
  // rest strike the bitmap itself.
  u32 warp_end;
  u32 tile_end;
};

// What the testing kernels have done for a batch.
struct Tally {
  unsigned long long words;  // of the bitmap
  unsigned long long candidates;
  unsigned long long hits;  // also those that found no room
};

struct Output {
  u32* next_chunk;  // zero at the launch
  Tally* tally;
  Hit* hits;
  u64 hit_capacity;
};

struct Multiprocessors {
  u32 count;
};

// Call once on each device.
void prepare_sieve();

void launch_roots(const Window* windows, u32 window_count, u32 wheel, const u32* moduli,
                  u32 modulus_count, Root* roots, const Stream& stream);
void launch_tile_sieve(const Segment& segment, const Sieve& sieve, const Stream& stream);
void launch_row_sieve(const Segment& segment, const Sieve& sieve, Multiprocessors multiprocessors,
                      const Stream& stream);
void launch_ladder(const Segment& segment, const Band& band, int witness_bits, const Output& output,
                   Multiprocessors multiprocessors, const Stream& stream);
void launch_stepper(const Segment& segment, const Band& band, const Walk& walk,
                    const Output& output, Multiprocessors multiprocessors, const Stream& stream);

}  // namespace bydiv::cuda
