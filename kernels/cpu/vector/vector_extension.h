// Chooses among the builds of the CPU engine's inner loops.
#pragma once

#include "kernels/cpu/vector/clear_bits.h"
#include "kernels/cpu/vector/ladders.h"
#include "kernels/cpu/vector/patches.h"
#include "kernels/engine.h"

namespace bydiv {

struct VectorExtension {
  Vectors kind;
  const char* name;
  size_t (*screen)(const Candidates&, u32*);  // null if there are no vectors
  size_t (*screen_points)(const PointCandidates&, u32*);
  ListClearBits* list_clear_bits;
  ListPatch* list_patch;
};

// The widest that this processor has, up to `widest`.
[[nodiscard]] VectorExtension best_vector_extension(Vectors widest);

}  // namespace bydiv
