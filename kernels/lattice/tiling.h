// Covers a ring with rectangles, the same ones for every class.
#pragma once

#include <functional>
#include <optional>

#include "common/lattice.h"
#include "kernels/lattice/plane.h"

namespace bydiv::lattice {

// Requires one of the two strands that have a shape.
[[nodiscard]] Shape shape_for(Strand strand, Form form);

class Tiling {
 public:
  // For the divisors `q`, which are below 2^kEnumeratedBits, with tiles of at most `max_tile_words`
  // words. That is at least one patch.
  Tiling(const Shape& shape, u64 exponent, Interval<u128> q, u32 max_tile_words);

  [[nodiscard]] const Ring& ring() const { return ring_; }

  // Estimates for one class.
  [[nodiscard]] double points() const { return points_; }
  [[nodiscard]] double tiles() const { return tiles_; }

  // If one tile covers the ring, its place. Every class then has the ring in the same part of it.
  [[nodiscard]] std::optional<Place> sole_place() const;

  // Visits places whose tiles hold every point of the ring, in any class. With `near`, it visits
  // only those within a tile or so of that point and of its mirror image (x, -y).
  void for_each_place(const std::optional<Point>& near,
                      const std::function<void(const Place&)>& visit) const;

 private:
  void cover_strip(i128 bottom, const std::optional<Point>& near,
                   const std::function<void(const Place&)>& visit) const;

  Ring ring_{};
  Interval<u128> q_;
  i128 column_;  // the distance between two points of a row
  i128 row_;
  i128 top_;  // the largest y of the ring
  double points_;
  double tiles_;
};

}  // namespace bydiv::lattice
