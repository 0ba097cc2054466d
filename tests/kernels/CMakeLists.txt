bydiv_test(kernels_test
  SOURCES engine_test.cpp ladder_test.cpp sieve_test.cpp stepper_test.cpp
  LIBRARIES bydiv_kernels PkgConfig::GMP)
# the references loop over millions of candidates
target_compile_options(kernels_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
