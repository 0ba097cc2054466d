// Turns a sieved bitmap into the list of its survivors.
#pragma once

#include <cstddef>

#include "common/math/integers.h"

namespace bydiv {

// Writes `first` plus the position of each clear bit of the words to `out`, and returns the end of
// that list. It may overwrite kClearBitsOverrun more places.
using ListClearBits = u32*(const u64* words, size_t count, u32 first, u32* out);
inline constexpr size_t kClearBitsOverrun = 16;

ListClearBits list_clear_bits_portably;
ListClearBits list_clear_bits_with_avx512;

}  // namespace bydiv
