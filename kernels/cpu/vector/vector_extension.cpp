#include "kernels/cpu/vector/vector_extension.h"

namespace bydiv {

VectorExtension best_vector_extension([[maybe_unused]] Vectors widest) {
#ifdef __x86_64__
  if (widest >= Vectors::kAvx512 && __builtin_cpu_supports("avx512f")) {
    return {Vectors::kAvx512,
            "AVX-512",
            screen_with_avx512,
            screen_with_avx512,
            list_clear_bits_with_avx512,
            list_patch_with_avx512};
  }
  if (widest >= Vectors::kAvx2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return {Vectors::kAvx2,           "AVX2",
            screen_with_avx2,         screen_with_avx2,
            list_clear_bits_portably, list_patch_with_avx2};
  }
#endif
  return {Vectors::kNone,           "no vectors",       nullptr, nullptr,
          list_clear_bits_portably, list_patch_portably};
}

}  // namespace bydiv
