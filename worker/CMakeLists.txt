# The lease loop and the self-test.
bydiv_library(bydiv_worker
  SOURCES device_worker.cpp
          grpc_link.cpp
          lease_book.cpp
          self_test.cpp
          slicer.cpp
          step_search.cpp
          worker.cpp
  PUBLIC bydiv_client bydiv_kernels
  PRIVATE spdlog::spdlog Threads::Threads)
target_include_directories(bydiv_worker PRIVATE ${PROJECT_SOURCE_DIR}) # for the kernels' headers
