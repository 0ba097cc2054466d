#pragma once

// Marks a function that nvcc compiles for the GPU and that plain g++ compiles for the CPU engine
// and the tests.
#ifdef __CUDACC__
#define BYDIV_HD __host__ __device__ __forceinline__
#else
#define BYDIV_HD [[gnu::always_inline]] inline
#endif

#ifdef __CUDA_ARCH__
#define BYDIV_UNROLL _Pragma("unroll")
#define BYDIV_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define BYDIV_UNROLL
#define BYDIV_NO_UNROLL
#else
#define BYDIV_UNROLL _Pragma("GCC unroll 32")
#define BYDIV_NO_UNROLL _Pragma("GCC unroll 1")
#endif

namespace bydiv {
#ifdef __CUDA_ARCH__
inline constexpr bool kOnDevice = true;
#else
inline constexpr bool kOnDevice = false;
#endif
}  // namespace bydiv

// Compiles a host function twice, and lets the loader pick the one for this processor.
#if defined(__x86_64__) && !defined(__clang__)
#define BYDIV_CPU_CLONES [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define BYDIV_CPU_CLONES
#endif
