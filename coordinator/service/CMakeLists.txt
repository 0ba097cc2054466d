# The class Coordinator and its gRPC services.
add_library(bydiv_coordinator STATIC
  answer.cpp
  result_service.cpp
)
target_link_libraries(bydiv_coordinator
  PUBLIC bydiv_scheduler
  PRIVATE bydiv_queries gRPC::grpc++_reflection OpenSSL::Crypto spdlog::spdlog
          absl::cleanup absl::strings)
