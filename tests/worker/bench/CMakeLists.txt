bydiv_test(bench_test
  SOURCES arithmetic_test.cpp command_test.cpp suites_test.cpp timing_test.cpp
  LIBRARIES bydiv_bench bydiv_harness PkgConfig::GMP)
