add_library(bydiv_worker STATIC
  self_test.cpp
)
target_link_libraries(bydiv_worker
  PUBLIC bydiv_common bydiv_kernels
  PRIVATE spdlog::spdlog Threads::Threads
)
