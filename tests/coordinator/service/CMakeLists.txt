bydiv_test(service_test
  SOURCES staying_up_test.cpp other_users_test.cpp protocol_test.cpp
  LIBRARIES bydiv_coordinator bydiv_client bydiv_harness bydiv_proto absl::cleanup absl::strings fmt::fmt)
target_compile_definitions(service_test PRIVATE BYDIV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
