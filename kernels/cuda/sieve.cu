// The GPU sieve. It runs one segment ahead of the ladder, on the same multiprocessors, and keeps to
// few threads and to narrow integer operations so that the ladder keeps the FP64 pipe busy.
#include "kernels/cuda/launch.h"

namespace bydiv::cuda {
namespace {

// On an H200, more threads in the row sieve only queue their atomics ahead of the ladder's loads,
// and with half as many it falls behind.
constexpr u32 kTileThreads = 256;
constexpr u32 kRowThreads = 128;

__global__ void find_roots(const Window* windows, u32 total, u32 wheel, const u32* moduli,
                           u32 modulus_count, Root* roots) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= total) return;
  roots[index] = root_of(windows[index / modulus_count], wheel, moduli[index % modulus_count]);
}

// The part of a run that one block sieves in shared memory.
struct Tile {
  u32* words;
  const Root* roots;
  u32 offset;
  u32 begin;
  u32 bits;
};

__device__ void lay_patterns(const Tile& tile, const Sieve& sieve) {
  __shared__ u32 first_quad[kPatternCount];
  if (const u32 i = threadIdx.x; i < kPatternCount) {
    first_quad[i] = sieve.count == 0 ? kBlankQuad
                                     : pattern_quad(sieve.first_quad[i], tile.roots[i],
                                                    sieve.moduli[i], tile.offset, tile.begin);
  }
  __syncthreads();
  for (u32 quad = threadIdx.x; quad * kQuadBits < tile.bits; quad += blockDim.x) {
    const uint4* const patterns = sieve.patterns + quad;
    uint4 struck{};
#pragma unroll
    for (const u32 first : first_quad) {
      const uint4 more = __ldg(patterns + first);
      struck = {struck.x | more.x, struck.y | more.y, struck.z | more.z, struck.w | more.w};
    }
    reinterpret_cast<uint4*>(tile.words)[quad] = struck;
  }
}

// A warp takes one prime, each lane every 32nd strike. Those lie a whole number of words apart, so
// a lane's bit stays the same.
__device__ void strike_by_warps(const Tile& tile, const Sieve& sieve) {
  const u32 lane = threadIdx.x % 32;
  const u32 warps = blockDim.x / 32;
  const u32 words = (tile.bits + 31) / 32;
  for (u32 base = kPatternCount + threadIdx.x / 32; base < sieve.warp_end; base += blockDim.x) {
    // Each lane first places one of the warp's next 32 primes.
    const u32 mine = base + lane * warps;
    const bool strikes = mine < sieve.warp_end && tile.roots[mine].wheel_inverse != 0;
    const u32 my_prime = strikes ? sieve.moduli[mine] : 0;
    const u32 my_first =
        strikes ? first_strike(tile.roots[mine], my_prime, tile.offset, tile.begin) : 0;
    for (u32 left = __ballot_sync(~0U, strikes); left != 0; left &= left - 1) {
      const int source = __ffs(left) - 1;
      const u32 prime = __shfl_sync(~0U, my_prime, source);
      const u32 first = __shfl_sync(~0U, my_first, source) + lane * prime;
      const u32 mask = 1U << first % 32;
      u32 word = first / 32;
#pragma unroll 1
      for (; word + 3 * prime < words; word += 4 * prime) {
#pragma unroll
        for (u32 i = 0; i < 4; ++i) atomicOr(tile.words + word + i * prime, mask);
      }
#pragma unroll 1
      for (; word < words; word += prime) atomicOr(tile.words + word, mask);
    }
  }
}

// A thread takes one prime at a time: moduli[i], and every `step` further up to `end`. The next
// prime's tables load while this one strikes. kOnce marks them as not worth caching.
template <bool kOnce>
__device__ void strike_by_threads(const Tile& tile, const u32* moduli, u32 i, u32 end, u32 step) {
  const auto load = [](const auto* address) { return kOnce ? __ldcs(address) : __ldg(address); };
  const auto* const roots = reinterpret_cast<const uint2*>(tile.roots);
  if (i >= end) return;
  u32 next_prime = load(moduli + i);
  uint2 next_root = load(roots + i);
#pragma unroll 1
  do {
    const u32 prime = next_prime;
    const Root root{next_root.x, next_root.y};
    i += step;
    if (i < end) {
      next_prime = load(moduli + i);
      next_root = load(roots + i);
    }
    const u32 first = quick_first_strike(root, prime, tile.offset, tile.begin);
#pragma unroll 1
    for (u32 bit = root.wheel_inverse != 0 ? first : ~0U; bit < tile.bits; bit += prime) {
      atomicOr(tile.words + bit / 32, 1U << bit % 32);
    }
  } while (i < end);
}

// Sieves one tile for each block, with the moduli up to tile_end. It writes every word of the
// bitmap's rows, so those need no clearing.
__global__ void __launch_bounds__(kTileThreads)
    sieve_tiles(Segment segment, const __grid_constant__ Sieve sieve, u32 tiles_per_run) {
  extern __shared__ uint4 tile_memory[];
  const u32 row = blockIdx.x / tiles_per_run;
  const Run run = segment.runs[row];
  const u32 begin = blockIdx.x % tiles_per_run * sieve.tile_bits;
  const Tile tile{reinterpret_cast<u32*>(tile_memory), sieve.roots + run.window * sieve.count,
                  run.offset, begin,
                  run.length > begin ? min(run.length - begin, sieve.tile_bits) : 0};
  if (tile.bits != 0) {
    lay_patterns(tile, sieve);
    __syncthreads();
    strike_by_warps(tile, sieve);
    strike_by_threads<false>(tile, sieve.moduli, sieve.warp_end + threadIdx.x, sieve.tile_end,
                             blockDim.x);
    __syncthreads();
  }

  u32* const out = segment.bitmap + row * segment.row_words + begin / 32;
  const u32 words = min(segment.row_words - begin / 32, sieve.tile_bits / 32);
  const u32 whole_quads = tile.bits / kQuadBits;
  for (u32 quad = threadIdx.x; quad < whole_quads; quad += blockDim.x) {
    reinterpret_cast<uint4*>(out)[quad] = tile_memory[quad];
  }
  for (u32 word = 4 * whole_quads + threadIdx.x; word < words; word += blockDim.x) {
    const u32 inside = tile.bits > 32 * word ? tile.bits - 32 * word : 0;
    out[word] = inside == 0 ? ~0U : tile.words[word] | (inside < 32 ? ~0U << inside : 0);
  }
}

// Sieves with the primes that strike a tile less than once, straight into the bitmap. It takes one
// row at a time, because the L2 cache holds that much.
__global__ void __launch_bounds__(kRowThreads) sieve_rows(Segment segment, Sieve sieve) {
  for (u32 row = 0; row < segment.run_count; ++row) {
    const Run run = segment.runs[row];
    const Tile whole{segment.bitmap + row * segment.row_words,
                     sieve.roots + run.window * sieve.count, run.offset, 0, run.length};
    strike_by_threads<true>(whole, sieve.moduli,
                            sieve.tile_end + blockIdx.x * blockDim.x + threadIdx.x, sieve.count,
                            gridDim.x * blockDim.x);
  }
}

}  // namespace

void prepare_sieve() {
  prefer_shared_memory(find_roots);
  prefer_shared_memory(sieve_tiles);
  prefer_shared_memory(sieve_rows);
}

void launch_roots(const Window* windows, u32 window_count, u32 wheel, const u32* moduli,
                  u32 modulus_count, Root* roots, const Stream& stream) {
  constexpr u32 kThreads = 256;
  const u32 total = window_count * modulus_count;
  if (total == 0) return;
  launch(find_roots, {(total + kThreads - 1) / kThreads, kThreads}, stream,
         "starting the search for sieve roots", windows, total, wheel, moduli, modulus_count,
         roots);
}

void launch_tile_sieve(const Segment& segment, const Sieve& sieve, const Stream& stream) {
  const u32 tiles_per_run = (segment.row_words * 32 + sieve.tile_bits - 1) / sieve.tile_bits;
  const u32 threads = std::clamp<u32>(sieve.tile_bits / 8192 * 32, 32, kTileThreads);
  launch(sieve_tiles, {segment.run_count * tiles_per_run, threads, sieve.tile_bits / 8}, stream,
         "starting the sieve", segment, sieve, tiles_per_run);
}

void launch_row_sieve(const Segment& segment, const Sieve& sieve, Multiprocessors multiprocessors,
                      const Stream& stream) {
  if (sieve.tile_end == sieve.count) return;
  launch(sieve_rows, {multiprocessors.count, kRowThreads}, stream,
         "starting the sieve of large primes", segment, sieve);
}

}  // namespace bydiv::cuda
