add_library(bydiv_bench STATIC
  approx_suite.cpp
  batch_add_suite.cpp
  bench.cpp
  conditional_suite.cpp
  references/curve_reference.cpp
  host_mulmod.cpp
  mulmod_suite.cpp
  references/operation_count.cpp
  peaks.cpp
  references/search_check.cpp
  search_suite.cpp
  suite.cpp
  timing.cpp
  vector_add_suite.cpp
)
# Timings of unoptimised code would mean nothing, in any build.
target_compile_options(bydiv_bench PRIVATE -O2)
set_target_properties(bydiv_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(bydiv_bench
  PUBLIC bydiv_auxiliary bydiv_kernels
  PRIVATE bydiv_version_generated OpenSSL::Crypto PkgConfig::GMP spdlog::spdlog)
