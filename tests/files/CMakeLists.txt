bydiv_test(files_test
  SOURCES claims_test.cpp commands_test.cpp queries_test.cpp tables_test.cpp worktodo_test.cpp
  LIBRARIES bydiv_gimps bydiv_harness bydiv_queries
)
target_compile_definitions(files_test PRIVATE BYDIV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
