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

// Where each word column finds each pattern, in bytes from the first word of all patterns.
__device__ void find_patterns(const Ring& ring, const IdealSieve& sieve,
                              const lattice::Point& corner, u32* starts) {
  for (u32 i = threadIdx.x; i < sieve.pattern_count; i += blockDim.x) {
    const lattice::Pattern pattern = sieve.patterns[i];
    const lattice::PatternPhases phases(pattern, corner);
#pragma unroll 1
    for (u32 column = 0; column < ring.word_columns(); ++column) {
      starts[column * sieve.pattern_count + i] =
          u32{sizeof(u32)} * phases.start(pattern, ring.shape.stagger, column);
    }
  }
}

// A warp takes one squad at a time. The next one's tables load while it walks.
template <u32 kStagger>
__device__ void walk_squads(const Ring& ring, const IdealSieve& sieve, const lattice::Point& corner,
                            u32* bitmap) {
  const u32 lane = threadIdx.x % 32;
  const auto strike = [bitmap](u32 offset, u32 bit) {
    atomicOr(reinterpret_cast<u32*>(reinterpret_cast<char*>(bitmap) + offset), bit);
  };
  u32 index = threadIdx.x / 32;
  if (index >= sieve.squad_count) return;
  lattice::Squad next = sieve.squads[index];
  lattice::Walker next_walker = sieve.walkers[index * lattice::kSquadSize + lane];
#pragma unroll 1
  do {
    const lattice::Squad squad = next;
    const lattice::Walker walker = next_walker;
    index += blockDim.x / 32;
    if (index < sieve.squad_count) {
      next = sieve.squads[index];
      next_walker = sieve.walkers[index * lattice::kSquadSize + lane];
    }
    lattice::walk<kStagger>(ring, corner, squad, lane, walker, strike);
  } while (index < sieve.squad_count);
}

// A warp takes a block of rows, one for each lane, and adds the patterns and the ring's edges.
template <bool kReal>
__device__ void write_patches(const Ring& ring, const IdealSieve& sieve, const lattice::Tile& tile,
                              u32 block, const u32* bitmap, const u32* starts,
                              const Patches& patches) {
  const lattice::PatchColumns columns(ring, tile, block);
  if (columns.count() == 0) return;
  const u32 first = draw(&patches.counts->patches, columns.count());
  const u32 lane = threadIdx.x % 32;
  const u32 row = block * kPatchSide + lane;
  const lattice::Edges edges = row < ring.rows ? edges_of(ring, tile, row, row) : lattice::Edges{};
  // Summed in 32 bits, an address needs no wide multiplication, which would hold up the FP64 pipe.
  const auto pattern_word = [&](u32 start) {
    const u32 offset = start + u32{sizeof(u32)} * row;
    return __ldg(
        reinterpret_cast<const u32*>(reinterpret_cast<const char*>(sieve.pattern_words) + offset));
  };
#pragma unroll 1
  for (u32 i = 0; i < columns.count(); ++i) {
    const u32 column = columns[i];
    u32 struck = bitmap[column * ring.pitch() + row] | edges.outside(column);
    static_assert(lattice::kPatternGroup == 4);
    const auto* const groups =
        reinterpret_cast<const uint4*>(starts + column * sieve.pattern_count);
#pragma unroll 4
    for (u32 group = 0; group < sieve.pattern_count / 4; ++group) {
      const uint4 at = groups[group];
      struck |= pattern_word(at.x) | pattern_word(at.y) | pattern_word(at.z) | pattern_word(at.w);
    }
    patches.words[(first + i) * kPatchSide + lane] = struck;
  }
  for (u32 i = lane; i < columns.count(); i += 32) {
    const lattice::Point origin =
        moved(ring, tile.corner, columns[i] * kPatchSide, block * kPatchSide);
    if constexpr (kReal) {
      patches.origins[first + i].real = {static_cast<double>(origin.x),
                                         static_cast<double>(origin.y)};
    } else {
      patches.origins[first + i].whole = origin;
    }
  }
}

// The bound on registers lets these threads sit beside the ladder's.
template <u32 kStagger>
__global__ void __maxnreg__(48)
    sieve_ideals(const __grid_constant__ Ring ring, const __grid_constant__ IdealSieve sieve,
                 const lattice::Tile* tiles, u32 tile_count, bool real_origins,
                 const __grid_constant__ Patches patches) {
  extern __shared__ uint4 tile_quads[];
  u32* const bitmap = reinterpret_cast<u32*>(tile_quads);
  u32* const starts = bitmap + ring.words() + lattice::kSpareWords;
  u32 done = 0;
  for (u32 index = blockIdx.x; index < tile_count; index += gridDim.x, ++done) {
    const lattice::Tile tile = tiles[index];
    if (!tile.meets_ring) continue;
    __syncthreads();
    find_patterns(ring, sieve, tile.corner, starts);
    for (u32 quad = threadIdx.x; quad < ring.words() / 4; quad += blockDim.x) tile_quads[quad] = {};
    __syncthreads();
    walk_squads<kStagger>(ring, sieve, tile.corner, bitmap);
    __syncthreads();
    for (u32 block = threadIdx.x / 32; block < ring.row_blocks(); block += blockDim.x / 32) {
      if (real_origins) {
        write_patches<true>(ring, sieve, tile, block, bitmap, starts, patches);
      } else {
        write_patches<false>(ring, sieve, tile, block, bitmap, starts, patches);
      }
    }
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
