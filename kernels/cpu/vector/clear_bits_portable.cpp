#include <array>
#include <bit>
#include <cstring>

#include "kernels/cpu/vector/clear_bits.h"
#include "kernels/host_device.h"

namespace bydiv {
namespace {

// For each value of a byte, the positions of its clear bits, then padding.
using Eight [[gnu::vector_size(8 * sizeof(u32))]] = u32;
alignas(Eight) constexpr auto kClearBits = [] {
  std::array<std::array<u32, 8>, 256> table{};
  for (u32 byte = 0; byte < table.size(); ++byte) {
    for (u32 bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit) % 2 == 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

}  // namespace

BYDIV_CPU_CLONES u32* list_clear_bits_portably(const u64* words, size_t count, u32 first,
                                               u32* out) {
  static_assert(std::endian::native == std::endian::little);
  const u8* const bytes = reinterpret_cast<const u8*>(words);
  Eight base = Eight{} + first;
#pragma GCC unroll 8
  for (size_t i = 0; i < 8 * count; ++i, base += 8) {
    // The padding is overwritten by the next byte's positions.
    const u8 byte = bytes[i];
    Eight positions;
    std::memcpy(&positions, &kClearBits[byte], sizeof(Eight));
    positions += base;
    std::memcpy(out, &positions, sizeof(Eight));
    out += std::popcount(byte ^ 0xffU);
  }
  return out;
}

}  // namespace bydiv
