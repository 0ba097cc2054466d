// The GPU kernels of the lattice search. All pointers are to device memory.
//
// The sieve turns a segment of tiles into patches: 32 words in which a set bit marks a point that
// is struck or outside the ring. It leaves out the patches that the ring does not meet, and the
// ladder needs to know nothing about tiles.
#pragma once

#include "kernels/cuda/launch.h"
#include "kernels/lattice/ring_plan.h"

namespace bydiv::cuda {

// The first point of a patch, in the type that the band's ladder takes.
union alignas(16) PatchOrigin {
  lattice::PointOf<double> real;
  lattice::Point whole;
};

// The most in a segment, so that the ladder can name any of its points in 32 bits.
inline constexpr u32 kMaxSegmentWords = 1U << 26;

// All zero before a segment starts.
struct SegmentCounts {
  u32 patches;  // that the sieve has written
  u32 drawn;    // groups of them, by the ladder
  u32 tiles_done;
};

struct Patches {
  u32* words;
  PatchOrigin* origins;
  SegmentCounts* counts;
};

// A lane reads this many words of a pattern at once, so a run must start at a multiple of it.
inline constexpr u32 kPatternSpacing = 4;

struct IdealSieve {
  const lattice::Pattern* patterns;
  const u32* pattern_words;
  const lattice::Walker* walkers;
  u32 pattern_count;
  u32 walker_count;
};

// `places` is the batch's, in device memory.
void launch_tile_corners(const lattice::TileBatch& batch, const lattice::Place* places,
                         lattice::Tile* tiles, const Stream& stream);

// `grid` gives each block the shared memory of sieve_shared_bytes().
void launch_ideal_sieve(const lattice::TileBatch& batch, const IdealSieve& sieve,
                        std::span<const lattice::Tile> tiles, const Patches& patches,
                        const Grid& grid, const Stream& stream);
[[nodiscard]] inline u32 sieve_shared_bytes(const lattice::Ring& ring, u32 pattern_count) {
  return (ring.words() + lattice::kSpareWords + ring.word_columns() * pattern_count) *
             u32{sizeof(u32)} +
         ring.words() / lattice::kPatchSide * u32{sizeof(u16)};
}

// The shared memory in which each warp of the ladder gathers its candidates.
inline constexpr u32 kPointStackBytes = 2432;

// Its warps take patches from the counter patches.counts->drawn. It ignores output.next_chunk.
void launch_point_ladder(const lattice::TileBatch& batch, const Patches& patches,
                         const Output& output, const Grid& grid, const Stream& stream);

}  // namespace bydiv::cuda
