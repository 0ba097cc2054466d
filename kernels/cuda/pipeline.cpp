#include "kernels/cuda/pipeline.h"

#include "kernels/cuda/hit_buffer.h"

namespace bydiv::cuda {
namespace {

constexpr u32 kRowAlignment = 1024;  // bits: a word for each lane of a warp

// In bits. On an H200, longer rows or segments leave the L2 cache before the ladder reads them.
constexpr u32 kLongestRow = 1U << 26;
static_assert(kLongestRow <= kMaxProgressionLength);

u32 divide_up(u32 value, u32 divisor) { return (value + divisor - 1) / divisor; }
u32 align_bits(u32 bits) { return divide_up(bits, kRowAlignment) * kRowAlignment; }

}  // namespace

Geometry::Geometry(const Limits& limits) : multiprocessors{limits.multiprocessors} {
  const u32 spare = limits.shared_bytes_per_multiprocessor - kReservedSharedBytes;
  tile_bits = std::min(8 * std::bit_floor(spare), kMaxTileBits);
  row_bits = static_cast<u32>(
      std::clamp<u64>(std::bit_floor(u64{8} * limits.l2_bytes / 3), kMaxTileBits, kLongestRow));
  segment_bits = std::max(row_bits, multiprocessors.count * kMaxTileBits);
}

Pipeline::Pipeline(const Geometry& geometry, size_t hit_capacity) : geometry_(geometry), tally_(1) {
  reserve_hits(hits_, hit_capacity, sieve_stream_);
  prepare_sieve();
  patterns_.upload(sieve_patterns().words, sieve_stream_);
  for (Slot& slot : slots_) slot.bitmap.reserve(geometry.segment_bits / 32);
}

Pipeline::Result Pipeline::run(const Batch& batch, const Test& test) {
  if (batch.runs.empty()) return {};
  const u32 row_bits = align_bits(batch.longest_run);
  const Sieve sieve = prepare(batch, row_bits);
  Tally tally = run_segments(batch, sieve, row_bits, test);
  if (tally.hits > hits_.capacity()) {  // No hit is dropped: make room, and search again.
    reserve_hits(hits_, 2 * tally.hits, sieve_stream_);
    tally = run_segments(batch, sieve, row_bits, test);
  }
  if (tally.words != u64{row_bits} / 32 * batch.runs.size() || tally.hits > hits_.capacity()) {
    throw DeviceError("the GPU did not do the work that it was given");
  }
  return {hits_.download(tally.hits, sieve_stream_), tally.candidates};
}

Sieve Pipeline::prepare(const Batch& batch, u32 row_bits) {
  const std::span<const u32> moduli = host_moduli_.up_to(batch.sieve_limit);
  const auto count = static_cast<u32>(moduli.size());
  if (count > moduli_.capacity()) moduli_.upload(moduli, sieve_stream_);
  windows_.upload(batch.windows, sieve_stream_);
  runs_.upload(batch.runs, sieve_stream_);
  roots_.reserve(std::bit_ceil(batch.windows.size() * count));
  launch_roots(windows_.get(), static_cast<u32>(batch.windows.size()), batch.wheel, moduli_.get(),
               count, roots_.get(), sieve_stream_);

  Sieve sieve{};
  sieve.moduli = moduli_.get();
  sieve.roots = roots_.get();
  sieve.count = count;
  sieve.patterns = reinterpret_cast<const uint4*>(patterns_.get());
  std::ranges::copy(sieve_patterns().first_quad, sieve.first_quad);
  sieve.tile_bits = align_bits(divide_up(row_bits, divide_up(row_bits, geometry_.tile_bits)));
  // A prime is worth a whole warp if each lane then has a few strikes to make.
  sieve.warp_end = moduli_up_to(moduli, std::max(sieve.tile_bits / 128, kQuickStrikeLimit));
  sieve.tile_end =
      row_bits <= geometry_.tile_bits ? count : moduli_up_to(moduli, geometry_.tile_bits);
  return sieve;
}

Tally Pipeline::run_segments(const Batch& batch, const Sieve& sieve, u32 row_bits,
                             const Test& test) {
  const auto run_count = static_cast<u32>(batch.runs.size());
  const u32 rows = geometry_.segment_bits / row_bits;
  chunk_counters_.reserve(std::bit_ceil(divide_up(run_count, rows) + 1024));
  chunk_counters_.fill_bytes(0, sieve_stream_);
  tally_.fill_bytes(0, sieve_stream_);

  for (u32 index = 0, first = 0; first < run_count; ++index, first += rows) {
    Slot& slot = slots_[index % slots_.size()];
    const Stream& test_stream = test_streams_[index % test_streams_.size()];
    const Segment segment{windows_.get(), runs_.get() + first, std::min(rows, run_count - first),
                          batch.wheel,    slot.bitmap.get(),   row_bits / 32};
    slot.tested.hold(sieve_stream_);
    launch_tile_sieve(segment, sieve, sieve_stream_);
    slot.tiled.record(sieve_stream_);
    slot.tiled.hold(row_stream_);
    launch_row_sieve(segment, sieve, geometry_.multiprocessors, row_stream_);
    slot.sieved.record(row_stream_);
    slot.sieved.hold(test_stream);
    test(segment, {chunk_counters_.get() + index, tally_.get(), hits_.get(), hits_.capacity()},
         test_stream);
    slot.tested.record(test_stream);
  }
  for (const Slot& slot : slots_) slot.tested.hold(sieve_stream_);
  return tally_.download(1, sieve_stream_)[0];
}

}  // namespace bydiv::cuda
