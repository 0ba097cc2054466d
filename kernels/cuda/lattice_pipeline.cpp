#include "kernels/cuda/lattice_pipeline.h"

#include <algorithm>
#include <bit>

#include "kernels/cuda/hit_buffer.h"

namespace bydiv::cuda {
namespace {

// The sizes in this file were timed on an H200. With this many threads of the sieve, the registers
// of a multiprocessor hold 16 warps of an FP64 ladder, or 20 of an integer one. Fewer threads fall
// behind the ladder, and more gain nothing.
constexpr u32 kSieveThreads = 512;
constexpr u32 kFp64LadderWarps = 16;
constexpr u32 kIntegerLadderWarps = 20;

// The words of all the tiles that a multiprocessor sieves at one time.
constexpr u32 kTileWordsAtOnce = 1 << 15;
constexpr u32 kReservedBytesPerBlock = 1024;  // by CUDA

}  // namespace

LatticeGeometry::LatticeGeometry(const Limits& limits)
    : multiprocessors{limits.multiprocessors},
      segment_words(std::min(limits.multiprocessors << 17, kMaxSegmentWords)) {
  // The ladder leaves the sieve over half of the shared memory. Each scheduler gets as many warps.
  const u32 shared_bytes = limits.shared_bytes_per_multiprocessor;
  ladder_warps = std::min(kIntegerLadderWarps, shared_bytes / 2 / kPointStackBytes / 4 * 4);
  sieve_bytes = shared_bytes - ladder_warps * kPointStackBytes - kReservedBytesPerBlock;
  // The pattern starts for each word column, and the list of patches.
  constexpr u32 kUsualWordsBesideATile = 32 * 40 + kTileWordsAtOnce / lattice::kPatchSide / 2;
  max_tile_words = std::min((sieve_bytes - kReservedBytesPerBlock) / 4 - kUsualWordsBesideATile,
                            kTileWordsAtOnce);
}

Grid LatticeGeometry::sieve_grid(const lattice::Ring& ring, u32 pattern_count) const {
  const u32 bytes = sieve_shared_bytes(ring, pattern_count);
  const u32 fitting =
      std::min(kTileWordsAtOnce / ring.words(), sieve_bytes / (bytes + kReservedBytesPerBlock));
  const u32 blocks = std::bit_floor(std::clamp(fitting, 1U, kSieveThreads / 64));
  return {blocks * multiprocessors.count, kSieveThreads / blocks, bytes};
}

Grid LatticeGeometry::ladder_grid(const Band& band) const {
  const u32 warps = band.kind < LadderKind::kMontgomery2 ? std::min(ladder_warps, kFp64LadderWarps)
                                                         : ladder_warps;
  return {multiprocessors.count, 32 * warps, warps * kPointStackBytes};
}

LatticePipeline::LatticePipeline(const Limits& limits, size_t hit_capacity)
    : geometry_(limits), tally_(1) {
  reserve_hits(hits_, hit_capacity, sieve_stream_);
}

lattice::Policy LatticePipeline::policy() const {
  return {.max_tile_words = geometry_.max_tile_words,
          .pattern_limit = 150,
          .pattern_period = 1 << 13,
          .pattern_spacing = kPatternSpacing,
          .fp64_limit_per_point = 1.2,
          .integer_limit_per_point = 3};
}

lattice::Catch LatticePipeline::run(const lattice::TileBatch& batch) {
  const IdealSieve sieve = prepare(batch);
  Tally tally = run_segments(batch, sieve);
  if (tally.hits > hits_.capacity()) {  // No hit is dropped: make room, and search again.
    reserve_hits(hits_, 2 * tally.hits, sieve_stream_);
    tally = run_segments(batch, sieve);
  }
  if (tally.hits > hits_.capacity()) throw DeviceError("the GPU's hits changed in number");
  lattice::Catch found{{}, tally.candidates};
  for (const Hit& hit : hits_.download(tally.hits, sieve_stream_)) {
    found.divisors.push_back(hit.divisor.low());
  }
  return found;
}

IdealSieve LatticePipeline::prepare(const lattice::TileBatch& batch) {
  const lattice::IdealTables& tables = batch.tables;
  places_.upload(batch.places, sieve_stream_);
  tiles_.reserve(std::bit_ceil(batch.tile_count()));
  launch_tile_corners(batch, places_.get(), tiles_.get(), sieve_stream_);
  patterns_.upload(tables.patterns, sieve_stream_);
  pattern_words_.upload(tables.pattern_words, sieve_stream_);
  walkers_.upload(tables.walkers, sieve_stream_);
  return {patterns_.get(), pattern_words_.get(), walkers_.get(),
          static_cast<u32>(tables.patterns.size()), static_cast<u32>(tables.walkers.size())};
}

Tally LatticePipeline::run_segments(const lattice::TileBatch& batch, const IdealSieve& sieve) {
  const Grid grid = geometry_.sieve_grid(batch.ring, sieve.pattern_count);
  const u32 tile_count = batch.tile_count();
  // Every block gets the same number of tiles.
  const u32 tiles_at_once =
      std::max(geometry_.segment_words / batch.ring.words() / grid.blocks, 1U) * grid.blocks;
  const u32 segments = (tile_count + tiles_at_once - 1) / tiles_at_once;
  const size_t words =
      std::bit_ceil(size_t{std::min(tiles_at_once, tile_count)} * batch.ring.words());
  counts_.reserve(std::bit_ceil(segments));
  counts_.fill_bytes(0, sieve_stream_);
  tally_.fill_bytes(0, sieve_stream_);

  for (u32 index = 0; index < segments; ++index) {
    Slot& slot = slots_[index % slots_.size()];
    slot.words.reserve(words);
    slot.origins.reserve(words / lattice::kPatchSide);
    const Patches patches{slot.words.get(), slot.origins.get(), counts_.get() + index};
    const u32 first = index * tiles_at_once;
    const Stream& test_stream = test_streams_[index % test_streams_.size()];
    slot.tested.hold(sieve_stream_);
    launch_ideal_sieve(batch, sieve,
                       {tiles_.get() + first, std::min(tiles_at_once, tile_count - first)}, patches,
                       grid, sieve_stream_);
    slot.sieved.record(sieve_stream_);
    slot.sieved.hold(test_stream);
    launch_point_ladder(batch, patches, {nullptr, tally_.get(), hits_.get(), hits_.capacity()},
                        geometry_.ladder_grid(batch.band), test_stream);
    slot.tested.record(test_stream);
  }
  for (const Slot& slot : slots_) slot.tested.hold(sieve_stream_);

  u64 tiles_done = 0;
  u64 patches = 0;
  for (const SegmentCounts& counts : counts_.download(segments, sieve_stream_)) {
    tiles_done += counts.tiles_done;
    patches += counts.patches;
  }
  const Tally tally = tally_.download(1, sieve_stream_)[0];
  if (tiles_done != tile_count || tally.words != patches * lattice::kPatchSide) {
    throw DeviceError("the GPU did not do the work that it was given");
  }
  return tally;
}

}  // namespace bydiv::cuda
