add_library(bydiv_browser STATIC browser.cpp)
target_compile_options(bydiv_browser PRIVATE -O0)
target_link_libraries(bydiv_browser
  PUBLIC bydiv_harness
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::HTTPLIB)

bydiv_test(web_test ONE_PROCESS
  SOURCES page_test.cpp routes_test.cpp
  LIBRARIES bydiv_browser fmt::fmt
)

add_executable(page_timing EXCLUDE_FROM_ALL page_timing.cpp)
target_link_libraries(page_timing PRIVATE bydiv_browser)
