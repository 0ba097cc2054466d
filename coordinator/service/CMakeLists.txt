# The class Coordinator and its gRPC services.
add_library(bydiv_coordinator STATIC
  ../coordinator.cpp
  access.cpp
  answer.cpp
  benchmark_service.cpp
  long_poll.cpp
  operator_service.cpp
  result_service.cpp
  snapshot.cpp
  worker_service.cpp
)
target_link_libraries(bydiv_coordinator
  PUBLIC bydiv_scheduler
  PRIVATE bydiv_queries gRPC::grpc++_reflection OpenSSL::Crypto spdlog::spdlog
          absl::cleanup absl::strings)
