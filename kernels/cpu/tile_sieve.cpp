#include "kernels/cpu/tile_sieve.h"

#include "kernels/cpu/ladders.h"
#include "kernels/sieve/tables.h"

namespace bydiv {
namespace {

// Primes below kBlockPrimeLimit strike a block that fits the first-level cache. The rest strike too
// seldom to repay a visit for each block, and take the whole tile, which fits the second.
constexpr u32 kBlockBits = 1U << 18;
constexpr u32 kBlockPrimeLimit = 1U << 15;
constexpr u32 kStretchBits = 1U << 14;

// Strikes `bits` positions from `words` on, and moves the strikers past them. A prime strikes
// bits / prime times or once more. Taking that last strike without a branch leaves only loops whose
// lengths the processor can predict.
BYDIV_HD void strike(std::span<TileSieve::Striker> strikers, u64* words, u32 bits) {
  u32 sure = strikers.empty() ? 0 : bits / strikers[0].prime;
  for (TileSieve::Striker& striker : strikers) {
    const u32 prime = striker.prime;
    if (sure * u64{prime} > bits) sure = bits / prime;
    u32 next = striker.next;
    _Pragma("GCC unroll 2") for (u32 i = sure; i > 0; --i, next += prime) words[next / 64] |=
        u64{1} << next % 64;
    const u32 inside = next < bits ? ~0U : 0;
    words[(next & inside) / 64] |= u64{inside & 1} << next % 64;
    striker.next = next + (prime & inside) - bits;
  }
}

}  // namespace

void TileSieve::start_window(const Window& window, u32 wheel, std::span<const u32> moduli) {
  moduli_ = moduli;
  roots_.clear();
  for (const u32 modulus : moduli) roots_.push_back(root_of(window, wheel, modulus));
}

void TileSieve::start_run(const Run& run) {
  run_ = run;
  tile_begin_ = tile_end_ = position_ = 0;
  strikers_.clear();
  for (size_t i = kPatternCount; i < moduli_.size(); ++i) {
    if (roots_[i].wheel_inverse == 0) continue;
    strikers_.push_back({moduli_[i], first_strike(roots_[i], moduli_[i], run.offset, 0)});
  }
}

BYDIV_CPU_CLONES void TileSieve::lay_patterns(u32 words) {
  const Patterns& patterns = sieve_patterns();
  const u64* starts[kPatternCount];
  for (int i = 0; i < kPatternCount; ++i) {
    const u32 quad = moduli_.empty() ? kBlankQuad
                                     : pattern_quad(patterns.first_quad[i], roots_[i], moduli_[i],
                                                    run_.offset, tile_begin_);
    starts[i] = &patterns.words[2 * quad];
  }
  struck_.resize(words);
  u64* const struck = struck_.data();
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (size_t word = 0; word < words; ++word) {
    u64 any = 0;
    BYDIV_UNROLL
    for (const u64* start : starts) any |= start[word];
    struck[word] = any;
  }
}

BYDIV_CPU_CLONES void TileSieve::sieve_tile() {
  tile_begin_ = tile_end_;
  const u32 bits = std::min(run_.length - tile_begin_, kMaxTileBits);
  tile_end_ += bits;
  lay_patterns((bits + 63) / 64);
  if (bits % 64 != 0) struck_.back() |= kMaxU64 << bits % 64;

  const auto large = std::ranges::lower_bound(strikers_, kBlockPrimeLimit, {}, &Striker::prime);
  for (u32 begin = 0; begin < bits; begin += kBlockBits) {
    strike({strikers_.begin(), large}, &struck_[begin / 64], std::min(kBlockBits, bits - begin));
  }
  strike({large, strikers_.end()}, struck_.data(), bits);
}

BYDIV_CPU_CLONES std::optional<std::span<const u32>> TileSieve::next_survivors() {
  if (position_ == run_.length) return std::nullopt;
  if (position_ == tile_end_) sieve_tile();
  const u32 end = std::min(position_ + kStretchBits, tile_end_);
  survivors_.resize(kStretchBits + Candidates::kSlack);
  u32* out = survivors_.data();
  for (u32 base = position_; base < end; base += 64) {
    u64 alive = ~struck_[(base - tile_begin_) / 64];
    // Writing past a word's last survivor, to be overwritten, saves a mispredicted branch.
    u32* const word_end = out + std::popcount(alive);
    do {
      BYDIV_UNROLL
      for (int i = 0; i < 16; ++i, alive &= alive - 1) out[i] = base + std::countr_zero(alive);
      out += 16;
    } while (alive != 0);
    out = word_end;
  }
  position_ = end;
  std::fill_n(out, Candidates::kSlack, 0);
  return std::span<const u32>(survivors_.data(), out);
}

}  // namespace bydiv
