// Turns the classes of a task into batches of tiles, for either engine.
#pragma once

#include <map>
#include <span>

#include "kernels/arithmetic/ladder.h"
#include "kernels/engine.h"
#include "kernels/lattice/ideal_tables.h"
#include "kernels/lattice/tiling.h"

namespace bydiv::lattice {

// The tuning of the lattice sieve for a device. It affects the speed, never the hits.
struct Policy {
  u32 max_tile_words = 0;
  u32 pattern_limit = 0;
  u32 pattern_period = 0;
  u32 pattern_spacing = 1;
  // A prime repays its walk if it is at most this many times the ring's points in a tile, with an
  // FP64 ladder and with an integer one.
  double fp64_limit_per_point = 0;
  double integer_limit_per_point = 0;
  u32 max_limit = kMaxSievingPrime;
};

// The tiles at some places of a ring, in each of some classes.
struct TileBatch {
  static constexpr size_t kMaxTiles = 1 << 20;

  const Ring& ring;
  const IdealTables& tables;
  Band band;
  Progression ladder;  // its first term is the ring's smallest divisor, and it has no stride
  std::span<const Place> places;
  u64 first_slope;
  u32 classes;

  [[nodiscard]] u32 tile_count() const { return classes * static_cast<u32>(places.size()); }
};

// What a device found in a batch.
struct Catch {
  // The divisors whose ladders gave a hit. One that lies outside the ring means nothing, and one
  // may come more than once.
  std::vector<u128> divisors;
  u64 candidates = 0;
};

class RingPlanner {
 public:
  struct Request {
    Strand strand;
    Arithmetic arithmetic;
    Policy policy;
    std::optional<Point> near = {};  // cuts a ring of many tiles down to those around this point
  };

  // Returns the hits of a lattice task in one strand, each once, by calling `search` on each of its
  // batches. The task's divisors are below 2^kEnumeratedBits.
  [[nodiscard]] std::vector<Hit> hits_of(const Task& task, const Request& request,
                                         const std::function<Catch(const TileBatch&)>& search);

 private:
  const IdealTables& tables_for(const Tiling& tiling, Interval<u128> q, const Depth& depth);

  // A cache: one slice of a pass after another needs the same few tables.
  std::map<std::tuple<Shape, u64, u128, u128, u32, u32, Depth>, IdealTables> tables_;
};

}  // namespace bydiv::lattice
