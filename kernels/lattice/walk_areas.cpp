#include "kernels/lattice/walk_areas.h"

#include <limits>

namespace bydiv::lattice {
namespace {

// Starting a walk costs as much as this many strikes.
constexpr double kStartCost = 7;

// Short walks let a GPU's warps end together. They also seldom go so far to the right that their
// prime must be left out.
constexpr double kMostStrikes = 96;

// Strips begin at multiples of this many rows.
constexpr u32 kRowGrain = 16;

struct Cover {
  std::vector<WalkArea> areas;
  double cost = 0;

  void add(const WalkArea& area, u32 prime) {
    const double strikes = static_cast<double>(area.rows) * area.columns / prime;
    areas.push_back(area);
    cost += kStartCost + strikes + (strikes > kMostStrikes ? strikes : 0);
  }
};

// Where the ring lies in these rows of any class's tile. A tile's corner is up to a row above its
// place, and up to a column to the right.
Edges edges_in_any_class(const Ring& ring, const std::optional<Place>& place, u32 first, u32 end) {
  if (!place) return {0, ring.columns, ring.columns, ring.columns};
  const Tile tile{{},
                  static_cast<float>(place->x) * ring.x_scale,
                  static_cast<float>(place->y) * ring.y_scale,
                  true};
  Edges edges = edges_of(ring, tile, first, end);
  edges.left -= std::min(edges.left, 1U);
  edges.hole_right -= std::min(edges.hole_right, 1U);
  return edges;
}

// One rectangle for the strip, or one on each side of the ring's hole.
Cover cover_of_strip(const Edges& edges, u32 first_row, u32 rows, u32 prime) {
  Cover whole;
  whole.add({first_row, rows, edges.left, edges.right - edges.left}, prime);
  if (edges.hole_left >= edges.hole_right) return whole;
  Cover sides;
  sides.add({first_row, rows, edges.left, edges.hole_left - edges.left}, prime);
  sides.add({first_row, rows, edges.hole_right, edges.right - edges.hole_right}, prime);
  return sides.cost < whole.cost ? sides : whole;
}

}  // namespace

std::vector<WalkArea> walk_areas(const Tiling& tiling, u32 prime) {
  const Ring& ring = tiling.ring();
  const std::optional<Place> place = tiling.sole_place();
  // best[i] is the cheapest cover of the first i grains of rows.
  std::vector<Cover> best(1);
  for (u32 top = kRowGrain; top < ring.rows + kRowGrain; top += kRowGrain) {
    Cover cheapest{{}, std::numeric_limits<double>::infinity()};
    for (u32 first = 0; first < top; first += kRowGrain) {
      const u32 rows = std::max(std::min(top, ring.rows) - first, 2U);
      if (rows > prime) continue;
      const Cover& below = best[first / kRowGrain];
      const Cover strip =
          cover_of_strip(edges_in_any_class(ring, place, first, first + rows), first, rows, prime);
      if (below.cost + strip.cost >= cheapest.cost) continue;
      cheapest = {below.areas, below.cost + strip.cost};
      cheapest.areas.insert(cheapest.areas.end(), strip.areas.begin(), strip.areas.end());
    }
    best.push_back(std::move(cheapest));
  }
  return best.back().areas;
}

}  // namespace bydiv::lattice
