#include "kernels/cpu/roots.h"

#include <algorithm>

namespace bydiv {
namespace {

// Residues are whole numbers of at most m / 2 + 2 in size, so a product of two is below 2^53.
static_assert(kMaxSieveLimit <= 1U << 27);

struct SmallModulus {
  double m;
  double inverse;

  // For a whole x with |x| <= 1.5 * 2^52 and |x| < 2^51 m.
  [[nodiscard]] BYDIV_HD double reduce(double x) const {
    const double rounder = rounder_for(0);
    return x - (x * inverse + rounder - rounder) * m;
  }
  [[nodiscard]] BYDIV_HD u32 least(double x) const {
    const auto residue = static_cast<i32>(reduce(x));
    return residue + (residue < 0 ? static_cast<i32>(m) : 0);
  }
};

// Vectors convert only signed numbers in one instruction.
BYDIV_HD double real_of(u32 value) { return static_cast<i32>(value); }

// As many primes as keep the vector pipes busy.
constexpr int kGroup = 32;

struct Group {
  double m[kGroup];
  double inverse[kGroup];

  BYDIV_HD SmallModulus operator[](int i) const { return {m[i], inverse[i]}; }

  BYDIV_HD void residues_of(const Wide& value, double (&residues)[kGroup]) const {
    constexpr int kDigitBits = 24;
    std::ranges::fill(residues, 0);
    for (int shift = floor_log2(value) / kDigitBits * kDigitBits; shift >= 0; shift -= kDigitBits) {
      const double digit = word_at(value, shift) % (1U << kDigitBits);
      for (int i = 0; i < kGroup; ++i) {
        residues[i] = (*this)[i].reduce(residues[i] * (1U << kDigitBits) + digit);
      }
    }
  }
};

}  // namespace

BYDIV_CPU_CLONES void find_roots(const Window& window, u32 wheel, std::span<const u32> primes,
                                 Root* roots) {
  for (size_t first = 0; first < primes.size(); first += kGroup) {
    const size_t count = std::min<size_t>(kGroup, primes.size() - first);
    u32 padded[kGroup];
    std::ranges::fill(padded, primes[first]);
    std::ranges::copy(primes.subspan(first, count), padded);

    Group group;
    u32 any_bits = 0;
    for (int i = 0; i < kGroup; ++i) {
      group.m[i] = real_of(padded[i]);
      group.inverse[i] = 1 / group.m[i];
      any_bits |= padded[i];
    }
    double step[kGroup];
    double start[kGroup];
    group.residues_of(step_of(window), step);
    group.residues_of(window.first, start);

    // The stride's inverse is its power m - 2, which is 0 if there is none.
    double square[kGroup];
    double power[kGroup];
    for (int i = 0; i < kGroup; ++i) power[i] = square[i] = group[i].reduce(step[i] * wheel);
    for (int bit = 1; any_bits >> bit != 0; ++bit) {
      for (int i = 0; i < kGroup; ++i) {
        square[i] = group[i].reduce(square[i] * square[i]);
        const double set = real_of((padded[i] - 2) >> bit & 1);  // a branch would not vectorise
        power[i] = group[i].reduce(power[i] * (set * (square[i] - 1) + 1));
      }
    }
    Root found[kGroup];
    for (int i = 0; i < kGroup; ++i) {
      found[i] = {group[i].least(start[i] * power[i]), group[i].least(step[i] * power[i])};
    }
    std::copy_n(found, count, roots + first);
  }
}

BYDIV_CPU_CLONES void find_first_strikes(const Root* roots, std::span<const u32> primes, u32 offset,
                                         u32* strikes) {
  for (size_t i = 0; i < primes.size(); ++i) {
    const double m = real_of(primes[i]);
    const double phase = real_of(roots[i].wheel_inverse) * offset + real_of(roots[i].phase);
    strikes[i] = SmallModulus{m, 1 / m}.least(-phase);
  }
}

}  // namespace bydiv
