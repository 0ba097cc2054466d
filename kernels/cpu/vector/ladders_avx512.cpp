#include <immintrin.h>

#include "kernels/cpu/vector/patches.h"
#include "kernels/cpu/vector/vector_screen.h"

namespace bydiv {
namespace {

struct Avx512 {
  using Register = __m512d;
  static constexpr int kRegisters = 32;

  static Register broadcast(double x) { return _mm512_set1_pd(x); }
  static Register fma(Register a, Register b, Register c) { return _mm512_fmadd_pd(a, b, c); }
  static Register negated_fma(Register a, Register b, Register c) {
    return _mm512_fnmadd_pd(a, b, c);
  }
  static Register float_reciprocal(Register x) {
    return _mm512_maskz_cvtps_pd(0xff, 1 / _mm512_maskz_cvtpd_ps(0xff, x));
  }
  static Register load(const u32* positions) {
    return _mm512_maskz_cvtepi32_pd(
        0xff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(positions)));
  }
  static u32 within(Register x, double size) {
    return _mm512_cmp_pd_mask(_mm512_abs_pd(x), broadcast(size), _CMP_LE_OQ);
  }
};

}  // namespace

size_t screen_with_avx512(const Candidates& candidates, u32* hits) {
  return screen<Avx512>(candidates, hits);
}

size_t screen_with_avx512(const PointCandidates& candidates, u32* hits) {
  return screen<Avx512>(candidates, hits);
}

u32* list_patch_with_avx512(const Patch& patch, u32 first, u32* out) {
  return list_patch_with<64>(patch, list_clear_bits_with_avx512, first, out);
}

}  // namespace bydiv
