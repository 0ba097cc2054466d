bydiv_test(files_test
  SOURCES claims_test.cpp queries_test.cpp tables_test.cpp worktodo_test.cpp
  LIBRARIES bydiv_gimps bydiv_queries
)

add_executable(factor_dump factor_dump.cpp)
target_link_libraries(factor_dump PRIVATE bydiv_common)
