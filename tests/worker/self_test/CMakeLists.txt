bydiv_test(self_test_test
  SOURCES self_test_test.cpp
  LIBRARIES bydiv_worker)
if(BYDIV_HAVE_CUDA)
  target_sources(self_test_test PRIVATE planted_reciprocal.cu reciprocal_test.cpp)
endif()
