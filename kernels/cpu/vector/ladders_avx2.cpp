#include <immintrin.h>

#include "kernels/cpu/vector/patches.h"
#include "kernels/cpu/vector/vector_screen.h"

namespace bydiv {
namespace {

struct Avx2 {
  using Register = __m256d;
  static constexpr int kRegisters = 16;

  static Register broadcast(double x) { return _mm256_set1_pd(x); }
  static Register fma(Register a, Register b, Register c) { return _mm256_fmadd_pd(a, b, c); }
  static Register negated_fma(Register a, Register b, Register c) {
    return _mm256_fnmadd_pd(a, b, c);
  }
  static Register float_reciprocal(Register x) { return _mm256_cvtps_pd(1 / _mm256_cvtpd_ps(x)); }
  static Register load(const u32* positions) {
    return _mm256_cvtepi32_pd(_mm_loadu_si128(reinterpret_cast<const __m128i*>(positions)));
  }
  static u32 within(Register x, double size) {
    return _mm256_movemask_pd(
        _mm256_cmp_pd(_mm256_andnot_pd(broadcast(-0.0), x), broadcast(size), _CMP_LE_OQ));
  }
};

}  // namespace

size_t screen_with_avx2(const Candidates& candidates, u32* hits) {
  return screen<Avx2>(candidates, hits);
}

size_t screen_with_avx2(const PointCandidates& candidates, u32* hits) {
  return screen<Avx2>(candidates, hits);
}

u32* list_patch_with_avx2(const Patch& patch, u32 first, u32* out) {
  return list_patch_with<32>(patch, list_clear_bits_portably, first, out);
}

}  // namespace bydiv
