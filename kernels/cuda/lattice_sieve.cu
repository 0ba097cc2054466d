// The GPU's sieve for the lattice search. A block sieves one tile at a time in shared memory. It
// runs a segment ahead of the ladder and beside it, where its narrow integer work fills idle pipes.
#include "kernels/cuda/lattice_launch.h"
#include "kernels/cuda/rounds.cuh"

namespace bydiv::cuda {
namespace {

using lattice::kPatchSide;
using lattice::Ring;

__global__ void find_corners(const __grid_constant__ Ring ring, const lattice::Place* places,
                             u32 place_count, u64 first_slope, u32 tile_count,
                             lattice::Tile* tiles) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= tile_count) return;
  tiles[index] = tile_at(ring, first_slope + index / place_count, places[index % place_count]);
}

// What a block holds of its tile, in shared memory.
struct Workspace {
  u32* bitmap;
  // Where each word column finds each pattern, in bytes from the first word of all patterns.
  u32* starts;
  // The patches that the ring meets, each as word column * 32 + block of rows.
  u16* list;

  __device__ Workspace(const Ring& ring, const IdealSieve& sieve) {
    extern __shared__ uint4 tile_quads[];
    bitmap = reinterpret_cast<u32*>(tile_quads);
    starts = bitmap + ring.words() + lattice::kSpareWords;
    list = reinterpret_cast<u16*>(starts + ring.word_columns() * sieve.pattern_count);
  }
};

// A tile's share of the segment's patches.
struct Share {
  u32 first;
  u32 count;
};

// For one warp, in which each lane takes a block of rows. The last lane sets `share`.
__device__ void list_patches(const Ring& ring, const lattice::Tile& tile, const Patches& patches,
                             u16* list, Share& share) {
  static_assert(lattice::kMaxRows / kPatchSide <= 32);
  const u32 block = lane_index();
  const lattice::PatchColumns columns(ring, tile, min(block, ring.row_blocks() - 1));
  const u32 mine = block < ring.row_blocks() ? columns.count() : 0;
  const u32 through_mine = running_sum(mine);
#pragma unroll 1
  for (u32 i = 0; i < mine; ++i)
    list[through_mine - mine + i] = static_cast<u16>(columns[i] * 32 + block);
  if (block == 31) share = {atomicAdd(&patches.counts->patches, through_mine), through_mine};
}

__device__ void find_patterns(const Ring& ring, const IdealSieve& sieve,
                              const lattice::Point& corner, u32* starts) {
  // From the last thread down, since the first warp lists the patches.
  for (u32 i = blockDim.x - 1 - threadIdx.x; i < sieve.pattern_count; i += blockDim.x) {
    const lattice::Pattern pattern = sieve.patterns[i];
    const lattice::PatternPhases phases(pattern, corner);
#pragma unroll 1
    for (u32 column = 0; column < ring.word_columns(); ++column) {
      starts[column * sieve.pattern_count + i] = u32{sizeof(u32)} * phases.start(pattern, column);
    }
  }
}

// Starts the bitmap with the points outside the ring struck.
__device__ void draw_ring(const Ring& ring, const lattice::Tile& tile, u32* bitmap) {
  for (u32 row = threadIdx.x; row < ring.pitch(); row += blockDim.x) {
    const lattice::Edges edges =
        row < ring.rows ? edges_of(ring, tile, row, row) : lattice::Edges{};
#pragma unroll 4
    for (u32 column = 0; column < ring.word_columns(); ++column) {
      bitmap[column * ring.pitch() + row] = edges.outside(column);
    }
  }
}

template <u32 kStagger>
__device__ void walk_all(const Ring& ring, const IdealSieve& sieve, const lattice::Point& corner,
                         u32* bitmap) {
  const u32 spare = u32{sizeof(u32)} * (ring.words() + lane_index());
  const auto strike = [bitmap](u32 offset, u32 bit) {
    atomicOr(reinterpret_cast<u32*>(reinterpret_cast<char*>(bitmap) + offset), bit);
  };
#pragma unroll 1
  for (u32 i = threadIdx.x; i < sieve.walker_count; i += blockDim.x) {
    const auto* const quads = reinterpret_cast<const uint4*>(sieve.walkers + i);
    const uint4 loaded[] = {__ldg(quads), __ldg(quads + 1), __ldg(quads + 2)};
    lattice::Walker walker;
    static_assert(sizeof walker == sizeof loaded);
    memcpy(&walker, loaded, sizeof walker);
    lattice::walk<kStagger>(ring.pitch(), corner, walker, spare, strike);
  }
}

// Adds the patterns to the listed patches, and writes them out. A lane takes four rows of one.
__device__ void write_patches(const Ring& ring, const IdealSieve& sieve, const Workspace& space,
                              const Share& share, const Patches& patches) {
  static_assert(kPatternSpacing == 4 && lattice::kPatternGroup == 4);
  constexpr u32 kLanesForAPatch = kPatchSide / 4;
  for (u32 i = threadIdx.x; i < share.count * kLanesForAPatch; i += blockDim.x) {
    const u32 entry = space.list[i / kLanesForAPatch];
    const u32 column = entry / 32;
    const u32 row = entry % 32 * kPatchSide + i % kLanesForAPatch * 4;
    uint4 struck = *reinterpret_cast<const uint4*>(space.bitmap + column * ring.pitch() + row);
    const char* const words = reinterpret_cast<const char*>(sieve.pattern_words + row);
    const auto* const groups =
        reinterpret_cast<const uint4*>(space.starts + column * sieve.pattern_count);
#pragma unroll 1
    for (u32 group = 0; group < sieve.pattern_count / 4; ++group) {
      const uint4 at = groups[group];
      for (const u32 start : {at.x, at.y, at.z, at.w}) {
        const uint4 more = __ldg(reinterpret_cast<const uint4*>(words + start));
        struck = {struck.x | more.x, struck.y | more.y, struck.z | more.z, struck.w | more.w};
      }
    }
    reinterpret_cast<uint4*>(patches.words)[share.first * kLanesForAPatch + i] = struck;
  }
}

__device__ void write_origins(const Ring& ring, const lattice::Point& corner, const u16* list,
                              const Share& share, bool real, const Patches& patches) {
  for (u32 i = threadIdx.x; i < share.count; i += blockDim.x) {
    const lattice::Point origin =
        moved(ring, corner, list[i] / 32 * kPatchSide, list[i] % 32 * kPatchSide);
    PatchOrigin& out = patches.origins[share.first + i];
    if (real) {
      out.real = {static_cast<double>(origin.x), static_cast<double>(origin.y)};
    } else {
      out.whole = origin;
    }
  }
}

// The bound on registers lets these threads sit beside the ladder's.
template <u32 kStagger>
__global__ void __maxnreg__(48)
    sieve_ideals(const __grid_constant__ Ring ring, const __grid_constant__ IdealSieve sieve,
                 const lattice::Tile* tiles, u32 tile_count, bool real_origins,
                 const __grid_constant__ Patches patches) {
  const Workspace space(ring, sieve);
  __shared__ Share share;
  u32 done = 0;
  for (u32 index = blockIdx.x; index < tile_count; index += gridDim.x, ++done) {
    const lattice::Tile tile = tiles[index];
    if (!tile.meets_ring) continue;
    __syncthreads();
    if (threadIdx.x < 32) list_patches(ring, tile, patches, space.list, share);
    find_patterns(ring, sieve, tile.corner, space.starts);
    draw_ring(ring, tile, space.bitmap);
    __syncthreads();
    walk_all<kStagger>(ring, sieve, tile.corner, space.bitmap);
    __syncthreads();
    write_patches(ring, sieve, space, share, patches);
    write_origins(ring, tile.corner, space.list, share, real_origins, patches);
  }
  if (threadIdx.x == 0) atomicAdd(&patches.counts->tiles_done, done);
}

}  // namespace

void launch_tile_corners(const lattice::TileBatch& batch, const lattice::Place* places,
                         lattice::Tile* tiles, const Stream& stream) {
  constexpr u32 kThreads = 128;
  launch(find_corners, {(batch.tile_count() + kThreads - 1) / kThreads, kThreads}, stream,
         "starting the search for the classes' points", batch.ring, places,
         static_cast<u32>(batch.places.size()), batch.first_slope, batch.tile_count(), tiles);
}

void launch_ideal_sieve(const lattice::TileBatch& batch, const IdealSieve& sieve,
                        std::span<const lattice::Tile> tiles, const Patches& patches,
                        const Grid& grid, const Stream& stream) {
  const auto kernel = batch.ring.shape.stagger != 0 ? sieve_ideals<1> : sieve_ideals<0>;
  prefer_shared_memory(kernel);
  launch(kernel, grid, stream, "starting the lattice sieve", batch.ring, sieve, tiles.data(),
         static_cast<u32>(tiles.size()), batch.band.kind < LadderKind::kMontgomery2, patches);
}

}  // namespace bydiv::cuda
