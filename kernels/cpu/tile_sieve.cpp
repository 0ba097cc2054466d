#include "kernels/cpu/tile_sieve.h"

#include "kernels/sieve/tables.h"

namespace bydiv {
namespace {

// Primes below kBlockPrimeLimit strike a block that fits the first-level cache. The rest strike too
// seldom to repay a visit for each block, and take the whole tile, which fits the second.
constexpr u32 kBlockBits = 1U << 17;
constexpr u32 kBlockPrimeLimit = 1U << 13;
constexpr u32 kStretchBits = 1U << 14;

// Strikes from `next` up to `end`, and returns the first position left.
inline u32 strike(u64* words, u32 next, u32 prime, u32 end) {
  for (; next < end; next += prime) words[next / 64] |= u64{1} << next % 64;
  return next;
}

// As strike(), for a prime that strikes often. Every eighth strike has the same bit of its byte.
inline u32 strike_often(u64* words, u32 next, u32 prime, u32 end) {
  static_assert(std::endian::native == std::endian::little);
  auto* const bytes = reinterpret_cast<u8*>(words);
  u32 at[8];
  u8 mask[8];
  for (u32 i = 0; i < 8; ++i) {
    at[i] = (next + i * prime) / 8;
    mask[i] = static_cast<u8>(1U << (next + i * prime) % 8);
  }
  for (u8* base = bytes; next + 7 * prime < end; next += 8 * prime, base += prime) {
    BYDIV_UNROLL
    for (u32 i = 0; i < 8; ++i) base[at[i]] |= mask[i];
  }
  return strike(words, next, prime, end);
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
  struck_.assign(words, 0);
  if (moduli_.empty()) return;
  const Patterns& patterns = sieve_patterns();
  for (int i = 0; i < kPatternCount; ++i) {
    if (roots_[i].wheel_inverse == 0) continue;
    const u32 phase = phase_at(roots_[i], moduli_[i], run_.offset, tile_begin_);
    const u64* __restrict pattern =
        &patterns.words[2 * (patterns.first_quad[i] + pattern_quad(phase, moduli_[i]))];
    u64* __restrict struck = struck_.data();
    for (u32 word = 0; word < words; ++word) struck[word] |= pattern[word];
  }
}

BYDIV_CPU_CLONES void TileSieve::sieve_tile() {
  tile_begin_ = tile_end_;
  const u32 bits = std::min(run_.length - tile_begin_, kMaxTileBits);
  tile_end_ += bits;
  lay_patterns((bits + 63) / 64);
  if (bits % 64 != 0) struck_.back() |= kMaxU64 << bits % 64;

  u64* const struck = struck_.data();
  const std::span<Striker> small(
      strikers_.begin(),
      std::ranges::lower_bound(strikers_, kBlockPrimeLimit, {}, &Striker::prime));
  for (u32 end = 0; end < bits;) {
    end = std::min(end + kBlockBits, bits);
    for (Striker& striker : small)
      striker.next = strike_often(struck, striker.next, striker.prime, end);
  }
  for (Striker& striker : strikers_) {
    striker.next = strike(struck, striker.next, striker.prime, bits) - bits;
  }
}

BYDIV_CPU_CLONES std::optional<std::span<const u32>> TileSieve::next_survivors() {
  if (position_ == run_.length) return std::nullopt;
  if (position_ == tile_end_) sieve_tile();
  const u32 end = std::min(position_ + kStretchBits, tile_end_);
  survivors_.resize(kStretchBits + kSlack);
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
  std::fill_n(out, kSlack, 0);
  return std::span<const u32>(survivors_.data(), out);
}

}  // namespace bydiv
