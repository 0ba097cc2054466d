add_library(bydiv_common STATIC
  block.cpp
  cost.cpp
  modular.cpp
  numbers.cpp
  primality.cpp
  verifier.cpp
  wide_factor.cpp
)
target_compile_options(bydiv_common PRIVATE -O2) # too slow to test in an unoptimised build
target_link_libraries(bydiv_common PUBLIC fmt::fmt PRIVATE PkgConfig::GMP primesieve::primesieve)
