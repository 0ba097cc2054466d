bydiv_test(cli_test
  SOURCES output_test.cpp
  LIBRARIES bydiv_cli)
