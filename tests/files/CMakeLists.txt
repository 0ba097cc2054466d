bydiv_test(files_test
  SOURCES tables_test.cpp
  LIBRARIES bydiv_tables
)
