// Four ways to write "store 123 if the condition holds, else -1".
#pragma once

#include <cstddef>

#include "common/math/integers.h"
#include "kernels/host_device.h"

namespace bydiv::auxiliary {

enum class StoreStyle { kIfElse, kOverwrite, kArithmetic, kTernary };

inline constexpr i32 kStoredIfTrue = 123;
inline constexpr i32 kStoredIfFalse = -1;

template <StoreStyle kStyle>
struct ConditionalStore {
  const u8* conditions;
  i32* values;
  size_t length;

  [[nodiscard]] size_t threads() const { return length; }

  BYDIV_HD void operator()(size_t i) const {
    const bool holds = conditions[i] != 0;
    if constexpr (kStyle == StoreStyle::kIfElse) {
      if (holds) {
        values[i] = kStoredIfTrue;
      } else {
        values[i] = kStoredIfFalse;
      }
    } else if constexpr (kStyle == StoreStyle::kOverwrite) {
      values[i] = kStoredIfFalse;
      if (holds) values[i] = kStoredIfTrue;
    } else if constexpr (kStyle == StoreStyle::kArithmetic) {
      values[i] = kStoredIfFalse + (kStoredIfTrue - kStoredIfFalse) * static_cast<i32>(holds);
    } else {
      values[i] = holds ? kStoredIfTrue : kStoredIfFalse;
    }
  }
};

}  // namespace bydiv::auxiliary
