bydiv_test(formats_test
  SOURCES claims_test.cpp tables_test.cpp worktodo_test.cpp
  LIBRARIES bydiv_claims bydiv_harness)
