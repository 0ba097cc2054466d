# The class Coordinator and its gRPC services.
bydiv_library(bydiv_coordinator
  SOURCES access.cpp
          benchmark_service.cpp
          call_status.cpp
          coordinator.cpp
          long_poll.cpp
          operator_service.cpp
          result_service.cpp
          snapshot.cpp
          worker_service.cpp
  PUBLIC bydiv_queries
  PRIVATE gRPC::grpc++_reflection spdlog::spdlog absl::cleanup absl::strings)
