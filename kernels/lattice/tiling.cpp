#include "kernels/lattice/tiling.h"

#include <numbers>

#include "common/math/big.h"

namespace bydiv::lattice {
namespace {

i128 floor_root(u128 n) { return mpz_class(sqrt(to_big(n))).get_ui(); }

u128 divided_up(u128 value, u128 divisor) { return (value + divisor - 1) / divisor; }

// Divides `total` into the fewest equal parts of at most `most` each, and returns their size.
u32 equal_part(u128 total, u32 most) {
  return static_cast<u32>(divided_up(total, divided_up(total, most)));
}

// The tiles of a run, `size` long each and the first at `start`, that lie within a tile of `near`.
Interval<i128> within_a_tile(i128 start, i128 size, i128 near) {
  const i128 index = (near - start) / size;
  return {index - 1, index + 1};
}

}  // namespace

Shape shape_for(Strand strand, Form form) {
  const bool wagstaff = form == Form::kWagstaff;
  if (strand == Strand::kEisenstein) return {27, 12, wagstaff ? 4U : 10U, 2, 1, 0};
  return wagstaff ? Shape{1, 4, 1, 16, 0, 0} : Shape{1, 8, 1, 8, 0, 1};
}

Tiling::Tiling(const Shape& shape, u64 exponent, Interval<u128> q, u32 max_tile_words)
    : q_(q),
      column_(i128{exponent} * shape.x_unit),
      row_(i128{exponent} * shape.y_unit),
      top_(floor_root(q.last / shape.d)) {
  const double x_scale = 1 / static_cast<double>(column_);
  const double y_scale = std::sqrt(shape.d) * x_scale;
  const double row_height = static_cast<double>(row_) * y_scale;
  const double outer_square = static_cast<double>(q.last) * x_scale * x_scale;
  const double inner_square = static_cast<double>(q.first) * x_scale * x_scale;
  const double margin = 0x1p-17 * outer_square;

  // Of all the heights, take the one whose tiles are largest, and of those the most nearly square.
  const u128 all_rows = divided_up(2 * top_ + 1, row_);
  const u128 all_columns =
      divided_up(2 * floor_root(q.last) + 1 + shape.stagger * column_ / 2, column_);
  u32 rows = 0;
  u32 columns = 0;
  double best = 0;
  for (u32 pitch = kPatchSide; pitch <= std::min(kMaxRows, max_tile_words); pitch += kPatchSide) {
    const u32 high = equal_part(all_rows, pitch);
    const u32 wide =
        equal_part(all_columns, std::min(max_tile_words / pitch * kPatchSide, kMaxColumns));
    const double merit = high * (wide / (1 + std::abs(std::log(high * row_height / wide)) / 8));
    if (merit > best) std::tie(best, rows, columns) = std::tuple(merit, high, wide);
  }
  ring_ = {shape,
           exponent,
           rows,
           columns,
           static_cast<float>(x_scale),
           static_cast<float>(y_scale),
           static_cast<float>(row_height),
           static_cast<float>(outer_square + margin),
           static_cast<float>(inner_square - margin)};

  points_ = std::numbers::pi * q.size() * x_scale * x_scale / row_height;
  const auto strips = static_cast<double>(divided_up(all_rows, rows));
  const auto across = static_cast<double>(divided_up(all_columns, columns));
  tiles_ = std::min(strips * across, points_ / rows / columns + 2 * (strips + across));
}

std::optional<Place> Tiling::sole_place() const {
  if (tiles_ > 1) return std::nullopt;
  std::optional<Place> sole;
  for_each_place(std::nullopt, [&](const Place& place) { sole = place; });
  return sole;
}

void Tiling::for_each_place(const std::optional<Point>& near,
                            const std::function<void(const Place&)>& visit) const {
  const i128 height = row_ * ring_.rows;
  const i128 last = 2 * top_ / height;
  std::vector<Interval<i128>> spans{{0, last}};
  if (near) {
    const i128 y = std::abs(near->y);
    spans = {within_a_tile(-top_, height, -y), within_a_tile(-top_, height, y)};
  }
  i128 strip = 0;
  for (const Interval<i128>& span : spans) {
    for (strip = std::max(strip, span.first); strip <= std::min(span.last, last); ++strip) {
      cover_strip(strip * height - top_, near, visit);
    }
  }
}

void Tiling::cover_strip(i128 bottom, const std::optional<Point>& near,
                         const std::function<void(const Place&)>& visit) const {
  const i128 top = std::min(bottom + row_ * ring_.rows - 1, top_);
  const auto reach = [&](u128 q, i128 y) {
    const u128 taken = static_cast<u128>(y * y) * ring_.shape.d;
    return taken < q ? floor_root(q - taken) : 0;
  };
  // In these rows, the ring's points have inner <= |x| <= outer.
  const i128 outer = reach(q_.last, std::clamp<i128>(0, bottom, top));
  const i128 inner = reach(q_.first, std::max(-bottom, top));

  // Odd rows of a staggered shape start half a column late.
  const i128 lead = ring_.shape.stagger * column_ / 2;
  const i128 width = column_ * ring_.columns;
  const auto count = [&](i128 from, i128 to) { return (to - from + lead) / width + 1; };
  const auto cover = [&](i128 from, i128 to) {
    const i128 start = from - lead;
    std::optional<Interval<i128>> tiles = Interval<i128>{0, count(from, to) - 1};
    if (near) tiles = intersect(*tiles, within_a_tile(start, width, near->x));
    if (!tiles) return;
    for (i128 i = tiles->first; i <= tiles->last; ++i) visit({start + i * width, bottom});
  };
  if (2 * count(inner, outer) < count(-outer, outer)) {
    cover(-outer, -inner);
    cover(inner, outer);
  } else {
    cover(-outer, outer);
  }
}

}  // namespace bydiv::lattice
