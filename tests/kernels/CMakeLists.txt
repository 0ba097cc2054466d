bydiv_test(kernels_test
  SOURCES engine_test.cpp ladder_test.cpp lattice_engine_test.cpp lattice_test.cpp
          sieve_test.cpp stepper_test.cpp
  LIBRARIES bydiv_kernels PkgConfig::GMP)
# the references loop over millions of candidates
target_compile_options(kernels_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)

if(BYDIV_HAVE_CUDA)
  bydiv_test(limits_test SOURCES limits_test.cpp LIBRARIES bydiv_kernels CUDA::cudart_static)
endif()
