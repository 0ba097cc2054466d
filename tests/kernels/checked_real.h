// A double that throws when a step that the ladders call exact is not.
#pragma once

#include <gmpxx.h>

#include <stdexcept>

#include "kernels/arithmetic/real.h"

namespace bydiv {

struct Checked {
  double value = 0;

  // The relative error that rough_reciprocal() makes, so that tests can try the worst.
  static inline double reciprocal_error = 0;

  Checked() = default;
  explicit Checked(double x) : value(x) {}

  [[nodiscard]] mpz_class whole(double scale = 1) const {
    if (value * scale != std::trunc(value * scale)) throw std::logic_error("a stray fraction");
    return value * scale;
  }
};

inline Checked operator-(const Checked& a) { return Checked(-a.value); }
inline Checked operator+(const Checked& a, const Checked& b) { return Checked(a.value + b.value); }
inline Checked operator*(const Checked& a, const Checked& b) { return Checked(a.value * b.value); }

inline Checked rounded_fma(const Checked& a, const Checked& b, const Checked& c) {
  return Checked(std::fma(a.value, b.value, c.value));
}

inline Checked exact_fma(const Checked& a, const Checked& b, const Checked& c) {
  const Checked result = rounded_fma(a, b, c);
  if (result.whole(16) != a.whole(4) * b.whole(4) + c.whole(16)) {
    throw std::logic_error("an exact step was rounded");
  }
  return result;
}

inline Checked exact_sum(const Checked& a, const Checked& b) { return exact_fma(a, Checked(1), b); }

inline u32 low_word(const Checked& x) { return low_word(x.value); }
inline u32 high_word(const Checked& x) { return high_word(x.value); }
inline float to_float(const Checked& x) { return to_float(x.value); }

inline Checked rough_reciprocal(const Checked& x) {
  return Checked((1 + Checked::reciprocal_error) / x.value);
}

}  // namespace bydiv
