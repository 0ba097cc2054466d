// Finishes the sieve of a patch of a lattice tile, and lists its survivors.
#pragma once

#include <cstring>

#include "kernels/cpu/vector/clear_bits.h"
#include "kernels/lattice/ideals.h"

namespace bydiv {

// A bit is struck if it is set in `struck`, or in the run of words from any table[starts[i]] on.
struct Patch {
  const u32* struck;
  const u32* table;
  const u32* starts;
  size_t start_count;  // a multiple of kPatternGroup
};

// As ListClearBits, for the patch's words one after the other.
using ListPatch = u32*(const Patch& patch, u32 first, u32* out);

ListPatch list_patch_portably;
ListPatch list_patch_with_avx2;
ListPatch list_patch_with_avx512;

// What those three share. Each is compiled for vectors of its own size.
template <int kVectorBytes>
BYDIV_HD u32* list_patch_with(const Patch& patch, ListClearBits& list_clear_bits, u32 first,
                              u32* out) {
  using Vector [[gnu::vector_size(kVectorBytes)]] = u32;
  constexpr size_t kWords = kVectorBytes / sizeof(u32);
  Vector struck[lattice::kPatchSide / kWords];
  std::memcpy(struck, patch.struck, sizeof struck);
  for (size_t group = 0; group < patch.start_count; group += lattice::kPatternGroup) {
    BYDIV_UNROLL
    for (size_t i = 0; i < lattice::kPatternGroup; ++i) {
      const u32* const words = patch.table + patch.starts[group + i];
      BYDIV_UNROLL
      for (size_t part = 0; part < lattice::kPatchSide / kWords; ++part) {
        Vector more;
        std::memcpy(&more, words + part * kWords, sizeof more);
        struck[part] |= more;
      }
    }
  }
  u64 pairs[lattice::kPatchSide / 2];
  std::memcpy(pairs, struck, sizeof pairs);
  return list_clear_bits(pairs, lattice::kPatchSide / 2, first, out);
}

}  // namespace bydiv
