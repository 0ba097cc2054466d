#include "kernels/cpu/tile_sieve.h"

#include "kernels/cpu/roots.h"
#include "kernels/cpu/vector/ladders.h"
#include "kernels/sieve/tables.h"

namespace bydiv {
namespace {

// Primes below kBlockPrimeLimit strike a block that fits the first-level cache. The rest strike too
// seldom to repay a visit for each block, and take the whole tile, which fits the second.
constexpr u32 kBlockBits = 1U << 18;
constexpr u32 kBlockPrimeLimit = 1U << 15;
constexpr u32 kBitsListedAtOnce = 1U << 14;
constexpr u32 kStrikesWorthEights = 32;

// Every eighth strike of a prime falls on the same bit of a byte, `prime` bytes further on.
BYDIV_HD void strike_in_eights(u8* bytes, u32 first, u32 prime, u32 eights) {
  static_assert(std::endian::native == std::endian::little);
  constexpr int kAtOnce = 4;  // as many as x86 has registers for
  for (int pass = 0; pass < 8 / kAtOnce; ++pass) {
    size_t offsets[kAtOnce];
    u8 masks[kAtOnce];
    BYDIV_UNROLL
    for (int i = 0; i < kAtOnce; ++i, first += prime) {
      offsets[i] = first / 8;
      masks[i] = static_cast<u8>(1U << first % 8);
    }
    u8* at = bytes;
    for (u32 left = eights; left > 0; --left, at += prime) {
      BYDIV_UNROLL
      for (int i = 0; i < kAtOnce; ++i) at[offsets[i]] |= masks[i];
    }
  }
}

// Strikes `bits` positions from `words` on, and moves the next strikes past them. A prime strikes
// bits / prime times or once more. Taking that last strike without a branch leaves only loops whose
// lengths the processor can predict.
BYDIV_HD void strike(std::span<const u32> primes, u32* next_strikes, u64* words, u32 bits) {
  u32 sure = primes.empty() ? 0 : bits / primes[0];
  for (const u32 prime : primes) {
    if (sure * u64{prime} > bits) sure = bits / prime;
    u32 next = *next_strikes;
    u32 left = sure;
    if (left >= kStrikesWorthEights) {
      strike_in_eights(reinterpret_cast<u8*>(words), next, prime, left / 8);
      next += left / 8 * 8 * prime;
      left %= 8;
    }
#pragma GCC unroll 2
    for (; left > 0; --left, next += prime) words[next / 64] |= u64{1} << next % 64;
    const u32 inside = next < bits ? ~0U : 0;
    words[(next & inside) / 64] |= u64{inside & 1} << next % 64;
    *next_strikes++ = next + (prime & inside) - bits;
  }
}

}  // namespace

void TileSieve::start_window(const Window& window, u32 wheel, std::span<const u32> moduli) {
  pattern_moduli_ = moduli.first(moduli.empty() ? 0 : kPatternCount);
  for (size_t i = 0; i < pattern_moduli_.size(); ++i) {
    pattern_roots_[i] = root_of(window, wheel, moduli[i]);
  }
  primes_.assign(moduli.begin() + std::ssize(pattern_moduli_), moduli.end());
  roots_.resize(primes_.size());
  find_roots(window, wheel, primes_, roots_.data());
  for (auto i = std::ssize(primes_) - 1; i >= 0; --i) {
    if (roots_[i].wheel_inverse != 0) continue;
    roots_.erase(roots_.begin() + i);
    primes_.erase(primes_.begin() + i);
  }
  next_strikes_.resize(primes_.size());
}

void TileSieve::start_run(const Run& run) {
  run_ = run;
  tile_begin_ = tile_end_ = position_ = 0;
  find_first_strikes(roots_.data(), primes_, run.offset, next_strikes_.data());
}

BYDIV_CPU_CLONES void TileSieve::lay_patterns(u32 words) {
  const Patterns& patterns = sieve_patterns();
  const u64* starts[kPatternCount];
  for (int i = 0; i < kPatternCount; ++i) {
    const u32 quad = pattern_moduli_.empty()
                         ? kBlankQuad
                         : pattern_quad(patterns.first_quad[i], pattern_roots_[i],
                                        pattern_moduli_[i], run_.offset, tile_begin_);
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

  const std::span<const u32> primes = primes_;
  u32* const next_strikes = next_strikes_.data();
  const size_t small = std::ranges::lower_bound(primes, kBlockPrimeLimit) - primes.begin();
  for (u32 begin = 0; begin < bits; begin += kBlockBits) {
    strike(primes.first(small), next_strikes, &struck_[begin / 64],
           std::min(kBlockBits, bits - begin));
  }
  strike(primes.subspan(small), next_strikes + small, struck_.data(), bits);
}

std::optional<std::span<const u32>> TileSieve::next_survivors() {
  if (position_ == run_.length) return std::nullopt;
  if (position_ == tile_end_) sieve_tile();
  const u32 end = std::min(position_ + kBitsListedAtOnce, tile_end_);
  static_assert(kClearBitsOverrun <= Candidates::kSlack);
  survivors_.resize(kBitsListedAtOnce + Candidates::kSlack);
  u32* const out = list_clear_bits_(&struck_[(position_ - tile_begin_) / 64],
                                    (end - position_ + 63) / 64, position_, survivors_.data());
  position_ = end;
  std::fill_n(out, Candidates::kSlack, 0);
  return std::span<const u32>(survivors_.data(), out);
}

}  // namespace bydiv
