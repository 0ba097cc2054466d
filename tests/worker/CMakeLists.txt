bydiv_test(worker_test
  SOURCES slicer_test.cpp worker_test.cpp
  LIBRARIES bydiv_coordinator bydiv_harness bydiv_worker)

add_subdirectory(bench)
add_subdirectory(self_test)
