add_library(bydiv_worker STATIC
  connection.cpp
  device_worker.cpp
  grpc_link.cpp
  lease_book.cpp
  outage.cpp
  self_test.cpp
  slicer.cpp
  worker.cpp
)
target_link_libraries(bydiv_worker
  PUBLIC bydiv_common bydiv_kernels
  PRIVATE bydiv_proto spdlog::spdlog Threads::Threads
)
