add_library(bydiv_kernels STATIC
  cpu/cpu_engine.cpp
  cpu/lattice_sieve.cpp
  cpu/roots.cpp
  cpu/tile_sieve.cpp
  cpu/vector/clear_bits_portable.cpp
  cpu/vector/ladders_portable.cpp
  cpu/vector/vector_extension.cpp
  cuda/device/limits.cpp
  host/hits.cpp
  host/sieving_engine.cpp
  host/walk.cpp
  lattice/ideal_tables.cpp
  lattice/ring_plan.cpp
  lattice/tiling.cpp
  lattice/walk_areas.cpp
  sieve/planner.cpp
  sieve/tables.cpp
)
# The tests assert the bounds on the same headers. The engines run at full speed in every preset.
target_compile_options(bydiv_kernels PRIVATE -O3 -DNDEBUG)
target_link_libraries(bydiv_kernels PUBLIC bydiv_common
                      PRIVATE Threads::Threads primesieve::primesieve PkgConfig::GMP)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(bydiv_kernels PRIVATE
                 cpu/vector/clear_bits_avx512.cpp cpu/vector/ladders_avx2.cpp
                 cpu/vector/ladders_avx512.cpp)
  set_source_files_properties(cpu/vector/ladders_avx2.cpp PROPERTIES
                              COMPILE_OPTIONS "-mavx2;-mfma" SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(cpu/vector/clear_bits_avx512.cpp cpu/vector/ladders_avx512.cpp
                              PROPERTIES COMPILE_OPTIONS "-mavx512f" SKIP_UNITY_BUILD_INCLUSION ON)
  # Tracking scopes keeps every temporary vector in memory: a sanitized ladder is 100 times slower.
  set_property(SOURCE cpu/vector/ladders_avx2.cpp cpu/vector/ladders_avx512.cpp APPEND PROPERTY
               COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
endif()

if(BYDIV_HAVE_CUDA)
  target_sources(bydiv_kernels PRIVATE
    cuda/device/device.cpp
    cuda/device/reciprocal_sweep.cu
    cuda/gpu_engine.cpp
    cuda/ladder.cu
    cuda/lattice_ladder.cu
    cuda/lattice_pipeline.cpp
    cuda/lattice_sieve.cu
    cuda/pipeline.cpp
    cuda/sieve.cu
    cuda/stepper.cu
  )
  target_link_libraries(bydiv_kernels PRIVATE CUDA::cudart_static)
else()
  file(CONFIGURE OUTPUT why_no_cuda.inc CONTENT "R\"why(@BYDIV_WHY_NO_CUDA@)why\"\n" @ONLY)
  target_sources(bydiv_kernels PRIVATE no_cuda.cpp)
  target_include_directories(bydiv_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()
