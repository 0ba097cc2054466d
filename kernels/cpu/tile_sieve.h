// The CPU engine's sieve.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/cpu/vector/clear_bits.h"
#include "kernels/sieve/phase.h"

namespace bydiv {

// Sieves one run after another, in tiles that fit the cache. Each thread needs its own.
class TileSieve {
 public:
  explicit TileSieve(ListClearBits* list_clear_bits) : list_clear_bits_(list_clear_bits) {}

  // `moduli` must live until the next call.
  void start_window(const Window& window, u32 wheel, std::span<const u32> moduli);
  void start_run(const Run& run);

  // Returns the next few thousand positions of the run that the sieve has not struck, or nothing
  // once the run has ended. Candidates::kSlack zeros follow the span, so a vector may read past its
  // end.
  [[nodiscard]] std::optional<std::span<const u32>> next_survivors();

 private:
  void sieve_tile();
  void lay_patterns(u32 words);

  ListClearBits* list_clear_bits_;
  std::span<const u32> pattern_moduli_;  // all or none
  std::array<Root, kPatternCount> pattern_roots_{};
  std::vector<u32> primes_;  // those past the patterns that strike in this window
  std::vector<Root> roots_;
  std::vector<u32> next_strikes_;  // counted from the first position that a prime has not passed
  Run run_{};
  std::vector<u64> struck_;
  std::vector<u32> survivors_;
  u32 tile_begin_ = 0;
  u32 tile_end_ = 0;
  u32 position_ = 0;  // survivors before it have been handed out
};

}  // namespace bydiv
