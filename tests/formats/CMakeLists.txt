bydiv_test(formats_test
  SOURCES claims_test.cpp mfaktc_files_test.cpp proof_test.cpp tables_test.cpp worktodo_test.cpp
  LIBRARIES bydiv_claims bydiv_harness)
