bydiv_test(common_test
  SOURCES block_test.cpp cost_test.cpp modular_test.cpp numbers_test.cpp pass_positions_test.cpp u256_test.cpp verifier_test.cpp
  LIBRARIES bydiv_common PkgConfig::GMP)
