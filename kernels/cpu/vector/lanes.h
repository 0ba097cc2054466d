// The number type of the FP64 ladders on a CPU's vectors.
#pragma once

#include "kernels/arithmetic/bits.h"

namespace bydiv {

// kCount registers that take each operation together, so that one's latency hides behind the
// others. `Isa` supplies the register type and the operations that have no operator.
template <class Isa, int kCount>
class Lanes {
 public:
  using Register = typename Isa::Register;
  static constexpr int kPerRegister = sizeof(Register) / sizeof(double);
  static constexpr int kSize = kCount * kPerRegister;

  Lanes() = default;
  BYDIV_HD explicit Lanes(double x) : Lanes(each([&](int) { return Isa::broadcast(x); })) {}

  BYDIV_HD static Lanes load(const u32* values) {
    return each([&](int i) { return Isa::load(values + i * kPerRegister); });
  }

  // Bit i is set if lane i is at most `size` in size.
  [[nodiscard]] BYDIV_HD u64 within(double size) const {
    static_assert(kSize <= 64);
    u64 mask = 0;
    BYDIV_UNROLL
    for (int i = 0; i < kCount; ++i) mask |= u64{Isa::within(at(i), size)} << i * kPerRegister;
    return mask;
  }

  BYDIV_HD friend Lanes operator-(const Lanes& a) {
    Lanes result = each([&](int i) { return a.registers_[i]; });
    result.negated_ = !a.negated_;
    return result;
  }
  BYDIV_HD friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return each([&](int i) { return a.at(i) + b.at(i); });
  }
  BYDIV_HD friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return each([&](int i) { return a.at(i) * b.at(i); });
  }
  BYDIV_HD friend Lanes rough_reciprocal(const Lanes& x) {
    return each([&](int i) { return Isa::float_reciprocal(x.at(i)); });
  }
  BYDIV_HD friend Lanes rounded_fma(const Lanes& a, const Lanes& b, const Lanes& c) {
    return each([&](int i) {
      return a.negated_ ? Isa::negated_fma(a.registers_[i], b.at(i), c.at(i))
                        : Isa::fma(a.registers_[i], b.at(i), c.at(i));
    });
  }

 private:
  template <class Make>
  BYDIV_HD static Lanes each(const Make& make) {
    Lanes result;
    BYDIV_UNROLL
    for (int i = 0; i < kCount; ++i) result.registers_[i] = make(i);
    return result;
  }

  [[nodiscard]] BYDIV_HD Register at(int i) const {
    return negated_ ? -registers_[i] : registers_[i];
  }

  Register registers_[kCount];
  // Always known at compile time. GCC spends an instruction on a negation that two FMAs share.
  bool negated_ = false;
};

}  // namespace bydiv
