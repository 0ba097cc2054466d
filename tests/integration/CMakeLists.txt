add_library(bydiv_harness STATIC harness.cpp)
target_compile_definitions(bydiv_harness PRIVATE BYDIV_PROGRAM="$<TARGET_FILE:bydiv>")
add_dependencies(bydiv_harness bydiv)

bydiv_test(integration_test
  SOURCES fleet_test.cpp refusals_test.cpp released_databases_test.cpp search_test.cpp
  LIBRARIES bydiv_cli bydiv_harness bydiv_proto PkgConfig::GMP)
target_compile_definitions(integration_test PRIVATE
                           BYDIV_DATABASES="${CMAKE_CURRENT_SOURCE_DIR}/databases")
