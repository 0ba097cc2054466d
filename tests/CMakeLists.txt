find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
include(GoogleTest)

# bydiv_test(NAME SOURCES ... LIBRARIES ...): a GoogleTest program, each of its cases a ctest test.
function(bydiv_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  # Tests keep their assertions, and compile faster than they would run optimised.
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-UNDEBUG;-O0>")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main rapidcheck)
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

add_subdirectory(support)
add_subdirectory(common)
add_subdirectory(kernels)
add_subdirectory(coordinator)
add_subdirectory(deploy)
add_subdirectory(worker)
add_subdirectory(cli)
add_subdirectory(integration)
add_subdirectory(load)
add_subdirectory(formats)
