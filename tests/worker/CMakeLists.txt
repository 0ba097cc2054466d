bydiv_test(worker_test
  SOURCES slicer_test.cpp worker_test.cpp
  LIBRARIES bydiv_worker)

add_subdirectory(bench)
add_subdirectory(self_test)
