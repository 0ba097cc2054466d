#include "kernels/cpu/tile_sieve.h"

#include <cstring>

#include "kernels/cpu/ladders.h"
#include "kernels/sieve/tables.h"

namespace bydiv {
namespace {

// Primes below kBlockPrimeLimit strike a block that fits the first-level cache. The rest strike too
// seldom to repay a visit for each block, and take the whole tile, which fits the second.
constexpr u32 kBlockBits = 1U << 18;
constexpr u32 kBlockPrimeLimit = 1U << 15;
constexpr u32 kStretchBits = 1U << 14;
constexpr u32 kStrikesWorthEights = 32;

// For each value of a byte, the positions of its clear bits, then padding.
using Eight [[gnu::vector_size(8 * sizeof(u32))]] = u32;
alignas(Eight) constexpr auto kClearBits = [] {
  std::array<std::array<u32, 8>, 256> table{};
  for (u32 byte = 0; byte < table.size(); ++byte) {
    for (u32 bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit) % 2 == 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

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

// Strikes `bits` positions from `words` on, and moves the strikers past them. A prime strikes
// bits / prime times or once more. Taking that last strike without a branch leaves only loops whose
// lengths the processor can predict.
BYDIV_HD void strike(std::span<TileSieve::Striker> strikers, u64* words, u32 bits) {
  u32 sure = strikers.empty() ? 0 : bits / strikers[0].prime;
  for (TileSieve::Striker& striker : strikers) {
    const u32 prime = striker.prime;
    if (sure * u64{prime} > bits) sure = bits / prime;
    u32 next = striker.next;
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
  const u8* bytes = reinterpret_cast<const u8*>(struck_.data()) + (position_ - tile_begin_) / 8;
  Eight base = Eight{} + position_;
#pragma GCC unroll 4
  for (u32 left = (end - position_ + 7) / 8; left > 0; --left, base += 8) {
    // The padding is overwritten by the next byte's survivors.
    const u8 byte = *bytes++;
    Eight positions;
    std::memcpy(&positions, &kClearBits[byte], sizeof(Eight));
    positions += base;
    std::memcpy(out, &positions, sizeof(Eight));
    out += 8 - std::popcount(byte);
  }
  position_ = end;
  std::fill_n(out, Candidates::kSlack, 0);
  return std::span<const u32>(survivors_.data(), out);
}

}  // namespace bydiv
