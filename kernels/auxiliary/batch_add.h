// P + Q and P - Q on secp256k1 (y^2 = x^3 + 7) in affine coordinates, for one P = (x1, y1) and many
// Q = (x2, y2). Each addition needs a division. A thread takes a batch of Q, inverts the product of
// their denominators once, and gets each reciprocal from that by multiplications. These are the
// kernels of the `batch-add` benchmark.
#pragma once

#include <cstddef>

#include "kernels/auxiliary/secp256k1_field.h"

namespace bydiv::auxiliary {

// A point. (0, 0) stands for the point at infinity. No point of the curve has x = 0, since 7 is not
// a square in the field, so testing x is enough.
template <class Field>
struct Affine {
  Field x, y;

  [[nodiscard]] BYDIV_HD bool is_infinity() const { return x == Field{}; }
  [[nodiscard]] BYDIV_HD bool operator==(const Affine& other) const {
    return x == other.x && y == other.y;
  }
};

using Point = Affine<Element>;

enum class AddForm {
  kPlain,   // x3 = slope^2 - x1 - x2, for the sum and again for the difference
  kShared,  // -x1 once a batch, A = -x1 - x2 once a Q, and x3 = slope^2 + A
};

// Thread t takes the points t, t + batches, t + 2 batches and so on, so that the threads of a warp
// read neighbouring memory. Field is Element, or a stand-in that counts operations.
template <AddForm kForm, class Field = Element>
struct BatchAdd {
  Affine<Field> p;
  const Affine<Field>* points;
  Affine<Field>* sums;
  Affine<Field>* differences;
  size_t length;
  size_t batches;  // 1 to `length`

  [[nodiscard]] size_t threads() const { return batches; }

  BYDIV_HD void operator()(size_t thread) const {
    if (p.is_infinity()) return add_to_infinity(thread);

    // sums[i].x holds the product of the batch's denominators before i until the sum replaces it.
    Field product{{1}};
    size_t i = thread;
    BYDIV_NO_UNROLL
    for (; i < length; i += batches) {
      sums[i].x = product;
      product = product * denominator(points[i].x);
    }
    Field inverse = invert(product);
    const Field minus_x1 = kForm == AddForm::kShared ? -p.x : Field{};
    BYDIV_NO_UNROLL
    while (i != thread) {
      i -= batches;
      const Affine<Field> q = points[i];
      const Field reciprocal = inverse * Field(sums[i].x);
      inverse = inverse * denominator(q.x);
      if (q.is_infinity()) {
        sums[i] = differences[i] = p;
      } else if (q.x == p.x) {
        add_to_itself(i, q, reciprocal);
      } else {
        add_by_chords(i, q, reciprocal, minus_x1);
      }
    }
  }

 private:
  // The denominator of the slope between P and a Q with this x: of the chord, or of the tangent if
  // Q is P or -P. It is never 0, which would make the whole batch's product 0: the group's order is
  // odd, so no point has y = 0.
  [[nodiscard]] BYDIV_HD Field denominator(const Field x2) const {
    if (x2 == Field{}) return Field{{1}};
    return x2 == p.x ? p.y + p.y : x2 - p.x;
  }

  // Writes P + Q and P - Q for an ordinary Q. The chord to -Q has the slope -(y2 + y1) / (x2 - x1).
  // To spare a negation, the code keeps minus that slope, and swaps the operands of the subtraction
  // that it is multiplied by.
  BYDIV_HD void add_by_chords(size_t i, const Affine<Field>& q, const Field& reciprocal,
                              const Field& minus_x1) const {
    const Field a = kForm == AddForm::kShared ? minus_x1 - q.x : Field{};
    const Field slope = (q.y - p.y) * reciprocal;
    const Field sum_x = third_x(slope, q.x, a);
    sums[i] = {sum_x, slope * (p.x - sum_x) - p.y};
    const Field minus_slope = (q.y + p.y) * reciprocal;
    const Field difference_x = third_x(minus_slope, q.x, a);
    differences[i] = {difference_x, minus_slope * (difference_x - p.x) - p.y};
  }

  [[nodiscard]] BYDIV_HD Field third_x(const Field& slope, const Field& x2, const Field& a) const {
    return kForm == AddForm::kShared ? square(slope) + a : square(slope) - p.x - x2;
  }

  // Q is P or -P: one result is 2P and the other is infinity.
  BYDIV_HD void add_to_itself(size_t i, const Affine<Field>& q, const Field& reciprocal) const {
    const Field x1_squared = square(p.x);
    const Field slope = (x1_squared + x1_squared + x1_squared) * reciprocal;
    const Field x3 = square(slope) - p.x - p.x;
    const Affine<Field> doubled{x3, slope * (p.x - x3) - p.y}, infinity{};
    sums[i] = q.y == p.y ? doubled : infinity;
    differences[i] = q.y == p.y ? infinity : doubled;
  }

  BYDIV_HD void add_to_infinity(size_t thread) const {
    BYDIV_NO_UNROLL
    for (size_t i = thread; i < length; i += batches) {
      const Affine<Field> q = points[i];
      sums[i] = q;
      differences[i] = {q.x, -q.y};
    }
  }
};

}  // namespace bydiv::auxiliary
