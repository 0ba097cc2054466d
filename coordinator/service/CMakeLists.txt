# The class Coordinator and its gRPC services. transport/ carries calls, whatever they are about.
bydiv_library(bydiv_coordinator
  SOURCES access.cpp
          benchmark_service.cpp
          coordinator.cpp
          export_service.cpp
          faults.cpp
          operator_service.cpp
          result_service.cpp
          snapshot.cpp
          transport/acceptor.cpp
          transport/call.cpp
          transport/long_polls.cpp
          transport/thread_pool.cpp
          worker_service.cpp
  PUBLIC bydiv_queries
  PRIVATE bydiv_text gRPC::grpc++_reflection spdlog::spdlog absl::cleanup absl::strings)
