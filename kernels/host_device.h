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
#define BYDIV_UNROLL _Pragma("GCC unroll 16")
#define BYDIV_NO_UNROLL _Pragma("GCC unroll 1")
#endif
