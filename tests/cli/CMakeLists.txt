bydiv_test(cli_test
  SOURCES advice_test.cpp configuration_test.cpp device_options_test.cpp output_test.cpp
  LIBRARIES bydiv_cli bydiv_harness spdlog::spdlog)
