// The CPU engine's sieve.
#pragma once

#include <span>
#include <vector>

#include "kernels/sieve/phase.h"

namespace bydiv {

// Sieves one run after another, a cache-sized tile at a time. One thread's own.
class TileSieve {
 public:
  // `moduli` must live until the next call.
  void start_window(const Window& window, u32 wheel, std::span<const u32> moduli);
  void start_run(const Run& run);

  // The positions in the run that survive in its next stretch; nothing once the run has ended.
  // The span is followed by the slack that Candidates needs.
  [[nodiscard]] std::optional<std::span<const u32>> next_survivors();

  struct Striker {
    u32 prime;
    u32 next;  // counted from the first position that it has not passed yet
  };

 private:
  void sieve_tile();
  void lay_patterns(u32 words);

  std::span<const u32> moduli_;
  std::vector<Root> roots_;
  Run run_{};
  std::vector<Striker> strikers_;
  std::vector<u64> struck_;
  std::vector<u32> survivors_;
  u32 tile_begin_ = 0;
  u32 tile_end_ = 0;
  u32 position_ = 0;  // survivors before it have been handed out
};

}  // namespace bydiv
