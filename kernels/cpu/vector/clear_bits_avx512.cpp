#include <immintrin.h>

#include "kernels/cpu/vector/clear_bits.h"

namespace bydiv {

u32* list_clear_bits_with_avx512(const u64* words, size_t count, u32 first, u32* out) {
  using Sixteen [[gnu::vector_size(16 * sizeof(u32))]] = u32;
  Sixteen positions = Sixteen{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + first;
  for (size_t i = 0; i < count; ++i) {
    const u64 clear = ~words[i];
    for (int shift = 0; shift < 64; shift += 16, positions += 16) {
      const auto mask = static_cast<__mmask16>(clear >> shift);
      // Some processors are slow to compress into memory, or into a register that they must clear.
      const auto all = reinterpret_cast<__m512i>(positions);
      _mm512_storeu_si512(out, _mm512_mask_compress_epi32(all, mask, all));
      out += __builtin_popcount(mask);
    }
  }
  return out;
}

}  // namespace bydiv
